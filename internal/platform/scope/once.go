package scope

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/slice"
)

// Once returns a value for each key. It asks load only for the keys that owner has not loaded in this Scope, and for
// each of them once.
func Once[K comparable, V any](ctx context.Context, owner any, keys []K, load func(context.Context, []K) ([]V, error)) ([]V, error) {
	known := Of[map[K]V](ctx, owner)
	if *known == nil {
		*known = make(map[K]V, len(keys))
	}
	missing := lo.Uniq(lo.Reject(keys, func(key K, _ int) bool { return lo.HasKey(*known, key) }))
	if len(missing) > 0 {
		values, err := load(ctx, missing)
		if err != nil {
			return nil, err
		}
		for i, key := range missing {
			(*known)[key] = values[i]
		}
	}
	return slice.Map(keys, func(key K) V { return (*known)[key] }), nil
}
