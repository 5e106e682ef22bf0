// Package model holds the Go types behind the schema's. Most wrap an ent row.
package model

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// Sibling is an object's place in its family: the objects that one load
// produced, such as a page's blogs or all of their authors. The first sibling
// to be asked for a field loads it for all, so a page costs the same round
// trips at any length, with no wait. A family lives for one answer or event, on
// one goroutine.
type Sibling[T any] struct {
	family *family[T]
	index  int
}

type family[T any] struct {
	members []*T
	loaded  []loadedField
}

type loadedField struct {
	field *ast.Field
	// values is a slice of the field's Go type, with an element for each member.
	values any
	err    error
}

func (s *Sibling[T]) sibling() *Sibling[T] { return s } //nolint:unused // called through Member

// Member is a pointer to a type that embeds Sibling.
type Member[T any] interface {
	*T
	sibling() *Sibling[T]
}

// Family makes siblings of the objects that are not nil, and returns the list.
func Family[T any, M Member[T]](objects []*T) []*T {
	shared := &family[T]{members: make([]*T, 0, len(objects))}
	for _, object := range objects {
		if object != nil {
			*M(object).sibling() = Sibling[T]{shared, len(shared.members)}
			shared.members = append(shared.members, object)
		}
	}
	return objects
}

// Together returns an object's share of what load returns for its whole family.
func Together[T any, M Member[T], V any](ctx context.Context, object M, load func([]*T) ([]V, error)) (value V, err error) {
	self, field := object.sibling(), graphql.GetFieldContext(ctx).Field.Field
	at := 0
	for at < len(self.family.loaded) && self.family.loaded[at].field != field {
		at++
	}
	if at == len(self.family.loaded) {
		values, err := load(self.family.members)
		self.family.loaded = append(self.family.loaded, loadedField{field, values, err})
	}
	if loaded := self.family.loaded[at]; loaded.err != nil {
		return value, loaded.err
	}
	return self.family.loaded[at].values.([]V)[self.index], nil
}

// wrap makes a family from rows, keeping a nil for a nil.
func wrap[Row, T any, M Member[T]](rows []*Row, wrapper func(*Row) T) []*T {
	storage, objects := make([]T, len(rows)), make([]*T, len(rows))
	for i, row := range rows {
		if row != nil {
			storage[i], objects[i] = wrapper(row), &storage[i]
		}
	}
	return Family[T, M](objects)
}
