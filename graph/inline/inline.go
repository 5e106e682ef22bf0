// Package inline stands in for the helpers that gqlgen's generated code calls,
// with ones that stay on the request's goroutine and allocate less. They leave
// out what this server does not use: @defer, field middleware and directives.
package inline

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// List replaces graphql.MarshalSliceConcurrently.
func List(ctx context.Context, length int, _ int64, _ bool, element func(context.Context, int) graphql.Marshaler) graphql.Array {
	list := make(graphql.Array, length)
	for i := range list {
		list[i] = element(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i}), i)
	}
	return list
}

// Field replaces graphql.ResolveField. An error or a panic makes the field null.
func Field[T any](ctx context.Context, operation *graphql.OperationContext, field graphql.CollectedField,
	describe func(context.Context, graphql.CollectedField) (*graphql.FieldContext, error),
	resolve func(context.Context) (T, error),
	marshal func(context.Context, ast.SelectionSet, T) graphql.Marshaler,
) (result graphql.Marshaler) {
	described, err := describe(ctx, field)
	if err != nil { // already reported
		return graphql.Null
	}
	ctx = graphql.WithFieldContext(ctx, described)
	defer func() {
		if cause := recover(); cause != nil {
			operation.Error(ctx, operation.Recover(ctx, cause))
			result = graphql.Null
		}
	}()
	value, err := resolve(ctx)
	if err != nil {
		operation.Error(ctx, graphql.AddFieldLocationToError(ctx, err))
		return graphql.Null
	}
	return marshal(ctx, field.Selections, value)
}

const collectorKey = "collector"

// SharedCollector returns the Extensions that let all requests for a document
// share its collected fields. No @skip or @include in it may read a variable.
func SharedCollector(document *ast.QueryDocument) map[string]any {
	return map[string]any{collectorKey: &graphql.OperationContext{Doc: document}}
}

// Collect replaces graphql.CollectFields, which remembers only within one OperationContext.
func Collect(operation *graphql.OperationContext, selections ast.SelectionSet, types []string) []graphql.CollectedField {
	if shared, ok := operation.Extensions[collectorKey].(*graphql.OperationContext); ok {
		operation = shared
	}
	return graphql.CollectFields(operation, selections, types)
}
