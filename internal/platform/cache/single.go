package cache

import (
	"context"
	"time"
)

// singleID completes the key of a cache that has just one value.
const singleID = 1

// SingleSpec describes a cache of one value. Its fields mean what Spec's do.
type SingleSpec[V any] struct {
	Name      string
	TTL       time.Duration
	SkipAudit bool
	Load      func(context.Context) (V, error)
}

// Single is a cache of one value, such as a ranking.
type Single[V any] struct{ cache *Cache[V] }

// NewSingle adds such a cache to the group.
func NewSingle[V any](group *Group, spec SingleSpec[V]) *Single[V] {
	load := func(ctx context.Context, _ []int64) (map[int64]*V, error) {
		value, err := spec.Load(ctx)
		return map[int64]*V{singleID: &value}, err
	}
	return &Single[V]{New(group, Spec[V]{Name: spec.Name, TTL: spec.TTL, SkipAudit: spec.SkipAudit, Load: load})}
}

// Key is what a writer drops.
func (s *Single[V]) Key() string { return s.cache.Key(singleID) }

// Get returns the value, which its callers must not change.
func (s *Single[V]) Get(ctx context.Context) (*V, error) { return s.cache.Get(ctx, singleID) }
