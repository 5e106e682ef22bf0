package cache

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/slice"
)

// Spec describes a cache of V.
type Spec[V any] struct {
	// Name is the key's prefix.
	Name string
	// TTL is the longest life of an entry: kv.MaxTTL unless given.
	TTL time.Duration
	// SkipAudit is for a cache whose entries cannot be compared with SQL.
	SkipAudit bool
	// Load reads from SQL, and leaves out the IDs that do not exist.
	Load func(ctx context.Context, ids []int64) (map[int64]*V, error)
}

// Cache returns values that its callers must not change.
type Cache[V any] struct {
	group  *Group
	spec   Spec[V]
	prefix string
	loader *batch.Loader[int64, *V]

	inMemory, hits, misses prometheus.Counter
}

// New adds a cache to the group.
func New[V any](group *Group, spec Spec[V]) *Cache[V] {
	spec.TTL = cmp.Or(spec.TTL, kv.MaxTTL)
	counter := func(result string) prometheus.Counter { return group.lookups.WithLabelValues(spec.Name, result) }
	c := &Cache[V]{
		group: group, spec: spec, prefix: group.redis.Key(spec.Name + ":"), loader: batch.NewLoader(spec.Load),
		inMemory: counter("memory"), hits: counter("hit"), misses: counter("miss"),
	}
	if !spec.SkipAudit {
		group.audits = append(group.audits, c)
	}
	group.prefixes = append(group.prefixes, spec.Name+":")
	return c
}

// Key is what a writer drops.
func (c *Cache[V]) Key(id int64) string { return c.prefix + strconv.FormatInt(id, 10) }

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

// GetMany returns a value or nil for each ID, in a number of round trips that does not depend on how many there are.
func (c *Cache[V]) GetMany(ctx context.Context, ids []int64) ([]*V, error) {
	if len(ids) == 0 || !c.group.redis.IsCurrent() || c.group.log.catchUp(ctx) != nil {
		return c.Fresh(ctx, ids)
	}
	values, now := make([]*V, len(ids)), time.Now()
	var lacking []int
	for i, id := range ids {
		held, found := c.group.memory.rows.GetIfPresent(c.group.memory.addressOf(c.spec.Name, id))
		if found && now.Before(held.until) {
			values[i] = held.value.(*V)
		} else {
			lacking = append(lacking, i)
		}
	}
	c.inMemory.Add(float64(len(ids) - len(lacking)))
	if len(lacking) == 0 {
		return values, nil
	}
	fetched, err := c.fetch(ctx, lo.Uniq(slice.Map(lacking, func(i int) int64 { return ids[i] })))
	if err != nil {
		return nil, err
	}
	for _, i := range lacking {
		values[i] = fetched[ids[i]].value.(*V)
	}
	return values, nil
}

// fetch brings rows into memory from Redis, or from SQL where Redis lacks them.
func (c *Cache[V]) fetch(ctx context.Context, ids []int64) (map[int64]*row, error) {
	keep := slice.Map(ids, func(id int64) func(*row) { return c.group.memory.lease(c.group.memory.addressOf(c.spec.Name, id)) })
	rows := make(map[int64]*row, len(ids))
	stored, _ := c.group.redis.GetMany(ctx, c.Keys(ids)) // If it fails, every row is cold.
	var ageing []slot
	for i, text := range stored {
		if e := entry(text); c.decodeInto(rows, ids[i], e) && e.isAgeing() {
			ageing = append(ageing, slot{ids[i], e})
		}
	}
	if len(ageing) > 0 {
		go c.refresh(context.WithoutCancel(ctx), ageing)
	}
	cold := lo.Reject(ids, func(id int64, _ int) bool { return rows[id] != nil })
	c.hits.Add(float64(len(rows)))
	c.misses.Add(float64(len(cold)))
	if err := c.readThrough(ctx, rows, cold); err != nil {
		return nil, err
	}
	for i, id := range ids {
		keep[i](rows[id])
	}
	return rows, nil
}
