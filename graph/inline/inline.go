// Package inline stands in for the helpers that gqlgen's generated code calls,
// with ones that stay on the request's goroutine.
package inline

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
)

// List replaces graphql.MarshalSliceConcurrently.
func List(ctx context.Context, length int, _ int64, _ bool, element func(context.Context, int) graphql.Marshaler) graphql.Array {
	list := make(graphql.Array, length)
	for i := range list {
		list[i] = element(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &i}), i)
	}
	return list
}
