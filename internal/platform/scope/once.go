package scope

import (
	"context"
	"slices"
)

// fewKeys is how many keys are quicker to search than to hash.
const fewKeys = 32

// loaded is the keys that one owner has asked for in a Scope, with their values.
type loaded[K comparable, V any] struct {
	keys   []K
	values []V
	// index finds a key's position, once there are more than fewKeys.
	index map[K]int
}

// Once returns a value for each key. It asks load only for the keys that owner
// has not loaded in this Scope, and for each of them once.
func Once[K comparable, V any](ctx context.Context, owner any, keys []K,
	load func(context.Context, []K) ([]V, error),
) ([]V, error) {
	known := Of[loaded[K, V]](ctx, owner)
	known.keys = slices.Grow(known.keys, min(len(keys), fewKeys))
	for _, key := range keys {
		if known.find(key) < 0 {
			known.add(key)
		}
	}
	if missing := slices.Clip(known.keys[len(known.values):]); len(missing) > 0 {
		values, err := load(ctx, missing)
		if err != nil {
			*known = loaded[K, V]{} // a batch may still be reading missing, so its array is not used again
			return nil, err
		}
		known.values = append(known.values, values...)
	}
	values := make([]V, len(keys))
	for i, key := range keys {
		values[i] = known.values[known.find(key)]
	}
	return values, nil
}

func (l *loaded[K, V]) find(key K) int {
	if l.index == nil {
		return slices.Index(l.keys, key)
	}
	if at, found := l.index[key]; found {
		return at
	}
	return -1
}

func (l *loaded[K, V]) add(key K) {
	l.keys = append(l.keys, key)
	if len(l.keys) <= fewKeys {
		return
	}
	if l.index == nil {
		l.index = make(map[K]int, 2*fewKeys)
	}
	for at := len(l.index); at < len(l.keys); at++ {
		l.index[l.keys[at]] = at
	}
}
