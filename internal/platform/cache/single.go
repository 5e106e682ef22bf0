package cache

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tandian/tandian/internal/platform/batch"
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

// Prefetch is Cache.Prefetch.
func (s *Single[V]) Prefetch(ctx context.Context) { s.cache.Prefetch(ctx, singleID) }

// Get returns the value, which its callers must not change.
func (s *Single[V]) Get(ctx context.Context) (*V, error) { return s.cache.Get(ctx, singleID) }

// Local is a value that is too large to fetch for each request, so every instance
// keeps its own copy. Redis holds only a random version. A writer drops the
// version, the next reader makes a new one, and each instance then reloads.
type Local[V any] struct {
	version *Single[uint64]
	load    func(context.Context) (V, error)
	reloads *batch.Batcher[uint64, *V]
	copy    atomic.Pointer[versioned[V]]
}

type versioned[V any] struct {
	version uint64
	value   *V
}

// NewLocal adds such a value to the group.
func NewLocal[V any](group *Group, name string, load func(context.Context) (V, error)) *Local[V] {
	l := &Local[V]{load: load, version: NewSingle(group, SingleSpec[uint64]{
		Name: name, SkipAudit: true, Load: func(context.Context) (uint64, error) { return rand.Uint64(), nil },
	})}
	l.reloads = batch.New(batch.Limits{Workers: 1, Size: 4096}, l.reload)
	return l
}

// Key is what a writer drops.
func (l *Local[V]) Key() string { return l.version.Key() }

// Prefetch is Cache.Prefetch.
func (l *Local[V]) Prefetch(ctx context.Context) { l.version.Prefetch(ctx) }

// Get returns the value, which its callers must not change.
func (l *Local[V]) Get(ctx context.Context) (*V, error) {
	version, err := l.version.Get(ctx)
	if err != nil {
		return nil, err
	}
	if held := l.copy.Load(); held != nil && held.version == *version {
		return held.value, nil
	}
	return l.reloads.Do(ctx, *version)
}

// reload reads SQL after its callers read their versions, so the value is at
// least as new as any of them.
func (l *Local[V]) reload(ctx context.Context, versions []uint64) ([]*V, error) {
	value, err := l.load(ctx)
	if err != nil {
		return nil, err
	}
	l.copy.Store(&versioned[V]{versions[len(versions)-1], &value})
	return slices.Repeat([]*V{&value}, len(versions)), nil
}
