package execute

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/introspection"
	"github.com/vektah/gqlparser/v2/ast"
)

// maxIntrospected bounds the fields of an answer that come from gqlgen's executor, which holds them all
// in memory. The whole schema takes a small part of that.
const maxIntrospected = 100_000

// kindsWith names the kinds of type that have each list. For other kinds it must be null, where gqlgen gives [].
var kindsWith = map[string][]string{
	"fields":        {"OBJECT", "INTERFACE"},
	"interfaces":    {"OBJECT", "INTERFACE"},
	"possibleTypes": {"INTERFACE", "UNION"},
	"enumValues":    {"ENUM"},
	"inputFields":   {"INPUT_OBJECT"},
}

// introspect has gqlgen's executor run the current root field as a query of its own.
func (w *Writer) introspect(stock graphql.ExecutableSchema) Result {
	field := *w.field.call.Field
	field.SelectionSet, field.Directives = w.field.selections, nil
	ctx := graphql.WithOperationContext(context.Background(), &graphql.OperationContext{
		Doc:                    w.operation.Document,
		Operation:              &ast.OperationDefinition{Operation: ast.Query, SelectionSet: ast.SelectionSet{&field}},
		Variables:              w.operation.Variables,
		RecoverFunc:            recoverStock,
		ResolverMiddleware:     correctIntrospection(&w.introspected),
		RootResolverMiddleware: func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler { return next(ctx) },
	})
	ctx = graphql.WithResponseContext(ctx, graphql.DefaultErrorPresenter, recoverStock)
	data := stock.Exec(ctx)(ctx).Data
	if w.introspected.Load() > maxIntrospected {
		w.tooLarge = true
		return Failed
	}
	if problems := graphql.GetErrors(ctx); len(problems) > 0 {
		return w.Fail(problems[0])
	}
	w.out = append(w.out, data[len("{")+len(w.field.key):len(data)-len("}")]...)
	return Written
}

func recoverStock(_ context.Context, cause any) error { return Recovered(cause) }

func correctIntrospection(resolved *atomic.Int32) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		field := graphql.GetFieldContext(ctx)
		if resolved.Add(1) > maxIntrospected && !field.Field.Definition.Type.NonNull {
			return nil, nil
		}
		if kinds, ok := kindsWith[field.Field.Name]; ok && !slices.Contains(kinds, kindOf(field.Parent)) {
			return nil, nil
		}
		return next(ctx)
	}
}

func kindOf(parent *graphql.FieldContext) string { return parent.Result.(*introspection.Type).Kind() }
