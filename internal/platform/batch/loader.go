package batch

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/slice"
)

// Loader merges concurrent look-ups by key into one query.
type Loader[K comparable, V any] struct {
	batcher *Batcher[[]K, map[K]V]
}

// NewLoader returns a Loader over fetch, which leaves out the keys that it
// does not find.
func NewLoader[K comparable, V any](fetch func(context.Context, []K) (map[K]V, error)) *Loader[K, V] {
	return &Loader[K, V]{New(Limits{Workers: 2, Size: 256}, func(ctx context.Context, calls [][]K) ([]map[K]V, error) {
		found, err := fetch(ctx, lo.Union(calls...))
		answers := make([]map[K]V, len(calls))
		for i := range answers {
			answers[i] = found
		}
		return answers, err
	})}
}

// Load returns a value for each key: the zero value where there is none.
// Callers share the values, and must not change them.
func (l *Loader[K, V]) Load(ctx context.Context, keys []K) ([]V, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	found, err := l.batcher.Do(ctx, keys)
	if err != nil {
		return nil, err
	}
	return slice.Map(keys, func(key K) V { return found[key] }), nil
}

// One is Load for a single key.
func (l *Loader[K, V]) One(ctx context.Context, key K) (V, error) {
	found, err := l.batcher.Do(ctx, []K{key})
	return found[key], err
}
