package graph

import (
	"github.com/99designs/gqlgen/graphql"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
)

func to[T any](value T) input.Change[T] { return input.To(value) }

func change[T any](field graphql.Omittable[*T]) input.Change[T] {
	return input.Change[T]{Set: field.IsSet(), Value: field.Value()}
}

func changeList(field graphql.Omittable[[]string]) input.Change[[]string] {
	if list := field.Value(); len(list) > 0 {
		return input.To(list)
	}
	return input.Change[[]string]{Set: field.IsSet()}
}

func (r *Resolver) changeID(kind ident.Kind, field graphql.Omittable[*string]) input.Change[int64] {
	return input.Change[int64]{Set: field.IsSet(), Value: r.optionalID(kind, field.Value())}
}

func (r *Resolver) optionalID(kind ident.Kind, id *string) *int64 {
	if id == nil {
		return nil
	}
	return new(r.app.IDs.Decode(kind, *id))
}
