package scope

import (
	"context"

	"github.com/samber/lo"
)

// Once returns a value for each key. It asks load only for the keys that owner
// has not loaded in this Scope, and for each of them once.
func Once[K comparable, V any](ctx context.Context, owner any, keys []K,
	load func(context.Context, []K) ([]V, error),
) ([]V, error) {
	loaded := Of[map[K]V](ctx, owner)
	if *loaded == nil {
		*loaded = make(map[K]V, len(keys))
	}
	missing := lo.Filter(keys, func(key K, _ int) bool { return !lo.HasKey(*loaded, key) })
	if len(missing) > 0 {
		missing = lo.Uniq(missing)
		values, err := load(ctx, missing)
		if err != nil {
			return nil, err
		}
		for i, key := range missing {
			(*loaded)[key] = values[i]
		}
	}
	return lo.Map(keys, func(key K, _ int) V { return (*loaded)[key] }), nil
}
