package cache

import (
	"context"
	"slices"

	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/scope"
)

// prefetched is the keys that one answer expects to need, and what Redis held
// under them. The keys past the last entry have not been read yet.
type prefetched struct {
	keys, entries []string
}

// Prefetch has an entry read along with the answer's next look-up in any cache,
// so that getting it afterwards takes no round trip.
func (c *Cache[V]) Prefetch(ctx context.Context, id int64) {
	ahead, key := scope.Of[prefetched](ctx, c.redis), c.Key(id)
	if !slices.Contains(ahead.keys, key) {
		ahead.keys = append(ahead.keys, key)
	}
}

// readEntries returns what Redis holds under each key.
func readEntries(ctx context.Context, redis kv.Client, keys []string) ([]string, error) {
	ahead := scope.Of[prefetched](ctx, redis)
	if at := slices.Index(ahead.keys[:len(ahead.entries)], keys[0]); at >= 0 && len(keys) == 1 {
		return ahead.entries[at : at+1], nil
	}
	entries, err := redis.GetMany(ctx, append(keys, ahead.keys[len(ahead.entries):]...))
	if err != nil {
		return nil, err
	}
	ahead.entries = append(ahead.entries, entries[len(keys):]...)
	return entries[:len(keys)], nil
}
