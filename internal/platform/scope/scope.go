// Package scope lets one answer remember what it has loaded from SQL, so that a row is loaded once however often the
// query names it.
package scope

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/slice"
)

// Scope belongs to the one goroutine that resolves an answer. It must not span a write, or it would hide that write:
// a mutation's payload gets a new one.
type Scope struct{ loaded map[any]any }

type contextKey struct{}

// New returns a context with an empty Scope.
func New(ctx context.Context) context.Context { return context.WithValue(ctx, contextKey{}, &Scope{}) }

// Once returns a value for each key. It asks load only for the keys that owner has not loaded in this Scope, and for
// each of them once.
func Once[K comparable, V any](ctx context.Context, owner any, keys []K, load func(context.Context, []K) ([]V, error)) ([]V, error) {
	s, scoped := ctx.Value(contextKey{}).(*Scope)
	if !scoped {
		return load(ctx, keys)
	}
	if s.loaded == nil {
		s.loaded = map[any]any{}
	}
	known, found := s.loaded[owner].(map[K]V)
	if !found {
		known = make(map[K]V, len(keys))
		s.loaded[owner] = known
	}
	missing := lo.Uniq(lo.Reject(keys, func(key K, _ int) bool { return lo.HasKey(known, key) }))
	if len(missing) > 0 {
		values, err := load(ctx, missing)
		if err != nil {
			return nil, err
		}
		for i, key := range missing {
			known[key] = values[i]
		}
	}
	return slice.Map(keys, func(key K) V { return known[key] }), nil
}
