// Package scope lets one answer remember what it has loaded, so that a row is
// loaded once however often the query names it.
package scope

import "context"

// Scope belongs to the one goroutine that resolves an answer. It must not span
// a write, or it would hide that write: a mutation's payload gets a new one.
type Scope map[any]any

type contextKey struct{}

// New returns a context with an empty Scope.
func New(ctx context.Context) context.Context { return context.WithValue(ctx, contextKey{}, Scope{}) }

// Ensure returns ctx if it has a Scope, and otherwise one with a new Scope.
func Ensure(ctx context.Context) context.Context {
	if ctx.Value(contextKey{}) != nil {
		return ctx
	}
	return New(ctx)
}

// Of returns the value that owner keeps in the context's Scope, which is zero
// at first. Outside a Scope it returns a new zero value each time.
func Of[T any](ctx context.Context, owner any) *T {
	s, _ := ctx.Value(contextKey{}).(Scope)
	if value, found := s[owner]; found {
		return value.(*T)
	}
	value := new(T)
	if s != nil {
		s[owner] = value
	}
	return value
}
