package batch

import "context"

// Loader merges concurrent look-ups by key into one query.
type Loader[K comparable, V any] struct {
	batcher *Batcher[[]K, map[K]V]
}

// NewLoader returns a Loader over fetch, which leaves out the keys that it
// does not find.
func NewLoader[K comparable, V any](fetch func(context.Context, []K) (map[K]V, error)) *Loader[K, V] {
	return &Loader[K, V]{New(Limits{Workers: 2, Size: 256}, func(ctx context.Context, calls [][]K) ([]map[K]V, error) {
		found, err := fetch(ctx, Distinct(calls...))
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
	return Map(keys, func(key K) V { return found[key] }), nil
}

// One is Load for a single key.
func (l *Loader[K, V]) One(ctx context.Context, key K) (V, error) {
	found, err := l.batcher.Do(ctx, []K{key})
	return found[key], err
}

// Distinct returns each key of the lists once, in order of first appearance.
func Distinct[K comparable](lists ...[]K) []K {
	var keys []K
	seen := map[K]bool{}
	for _, list := range lists {
		for _, key := range list {
			if !seen[key] {
				seen[key] = true
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// Map returns what pick makes of each item: one column of a batch.
func Map[T, V any](items []T, pick func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = pick(item)
	}
	return values
}

// Index returns the rows by their keys.
func Index[K comparable, V any](rows []V, key func(V) K) map[K]V {
	index := make(map[K]V, len(rows))
	for _, row := range rows {
		index[key(row)] = row
	}
	return index
}

// Set returns the keys as a set.
func Set[K comparable](keys []K) map[K]bool {
	set := make(map[K]bool, len(keys))
	for _, key := range keys {
		set[key] = true
	}
	return set
}
