// Package cache is the one way to cache: a read-through copy of SQL rows in
// Redis, by ID. Writers never update it; they delete keys through the outbox.
//
// A reader plants a lease before it queries, and fills the key only if the
// lease is still there. So a slow reader cannot store what a writer has since
// replaced, and one query serves all who ask for a cold key at once.
package cache

import (
	"context"
	"strconv"
	"time"

	"github.com/maypok86/otter/v2"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/slice"
)

const memoSize = 1 << 12

// Group is the caches of one site.
type Group struct {
	redis   kv.Client
	lookups *prometheus.CounterVec
	audits  []auditor
	// prefixes begin the names of the caches' keys.
	prefixes []string
}

// NewGroup returns a Group with no caches.
func NewGroup(redis kv.Client, metrics prometheus.Registerer) *Group {
	return &Group{redis: redis, lookups: promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "tandian_cache_lookups_total", Help: "Keys looked up, by cache and by hit or miss.",
	}, []string{"cache", "result"})}
}

// DropAll empties every cache.
func (g *Group) DropAll(ctx context.Context) error { return g.redis.DeletePrefixed(ctx, g.prefixes...) }

// Spec describes a cache of V.
type Spec[V any] struct {
	// Name is the key's prefix.
	Name string
	// TTL is the longest life of an entry: kv.MaxTTL unless given.
	TTL time.Duration
	// SkipAudit is for a cache that may differ from SQL, since not every write drops it.
	SkipAudit bool
	// Load reads from SQL, and leaves out the IDs that do not exist.
	Load func(ctx context.Context, ids []int64) (map[int64]*V, error)
}

// Cache returns values that its callers must not change.
type Cache[V any] struct {
	spec   Spec[V]
	redis  kv.Client
	prefix string
	loader *batch.Loader[int64, *V]
	// memo saves decoding an entry again. Its keys are entries' headers, which no two writes share.
	memo         *otter.Cache[string, *V]
	hits, misses prometheus.Counter
}

// New adds a cache to the group.
func New[V any](group *Group, spec Spec[V]) *Cache[V] {
	if spec.TTL == 0 {
		spec.TTL = kv.MaxTTL
	}
	c := &Cache[V]{
		spec: spec, redis: group.redis, prefix: group.redis.Key(spec.Name + ":"), loader: batch.NewLoader(spec.Load),
		memo: otter.Must(&otter.Options[string, *V]{MaximumSize: memoSize}),
		hits: group.lookups.WithLabelValues(spec.Name, "hit"), misses: group.lookups.WithLabelValues(spec.Name, "miss"),
	}
	if !spec.SkipAudit {
		group.audits = append(group.audits, c)
	}
	group.prefixes = append(group.prefixes, spec.Name+":")
	return c
}

// Key is what a writer drops.
func (c *Cache[V]) Key(id int64) string {
	return string(strconv.AppendInt(append(make([]byte, 0, 64), c.prefix...), id, 10))
}

// Keys is Key for many.
func (c *Cache[V]) Keys(ids []int64) []string { return slice.Map(ids, c.Key) }

// Get returns nil if there is no such value.
func (c *Cache[V]) Get(ctx context.Context, id int64) (*V, error) {
	values, err := c.GetMany(ctx, []int64{id})
	if err != nil {
		return nil, err
	}
	return values[0], nil
}

// Fresh is GetMany straight from SQL.
func (c *Cache[V]) Fresh(ctx context.Context, ids []int64) ([]*V, error) {
	return scope.Once(ctx, c.loader, ids, c.loader.Load)
}

// GetMany returns a value or nil for each ID, in a number of round trips that
// does not depend on how many there are. One answer loads a value only once.
func (c *Cache[V]) GetMany(ctx context.Context, ids []int64) ([]*V, error) {
	return scope.Once(ctx, c, ids, c.lookUp)
}

// lookUp reads Redis, and SQL for what Redis lacks or while it is away.
func (c *Cache[V]) lookUp(ctx context.Context, ids []int64) ([]*V, error) {
	if !c.redis.IsCurrent() {
		return c.loader.Load(ctx, ids)
	}
	stored, err := readEntries(ctx, c.redis, c.Keys(ids))
	if err != nil {
		return c.loader.Load(ctx, ids)
	}
	values := make([]*V, len(ids))
	var cold []int64
	var ageing []slot
	now := time.Now()
	for i, text := range stored {
		e := entry(text)
		var ok bool
		if values[i], ok = c.decode(e); !ok {
			cold = append(cold, ids[i])
		} else if e.isAgeing(now) {
			ageing = append(ageing, slot{ids[i], e})
		}
	}
	c.hits.Add(float64(len(ids) - len(cold)))
	if len(ageing) > 0 {
		go c.refresh(context.WithoutCancel(ctx), ageing)
	}
	if len(cold) == 0 {
		return values, nil
	}
	c.misses.Add(float64(len(cold)))
	loaded, err := c.readThrough(ctx, cold)
	for i, id := range ids {
		if values[i] == nil {
			values[i] = loaded[id]
		}
	}
	return values, err
}

func (c *Cache[V]) decode(e entry) (*V, bool) {
	if value, found := c.memo.GetIfPresent(e.header()); found {
		return value, true
	}
	value, ok := decode[V](e)
	if value != nil {
		c.memo.Set(e.header(), value)
	}
	return value, ok
}
