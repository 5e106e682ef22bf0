// Package cache is the one way to cache: a read-through copy of SQL rows by ID, in the instance's memory and then in
// Redis. Writers never update it; they drop keys through the outbox.
//
// In each tier a reader plants a lease before it asks the next, and fills the key only if the lease is still there. So
// a slow reader cannot store what a writer has since replaced.
package cache

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tandian/tandian/internal/platform/kv"
)

// Group is the caches of one site.
type Group struct {
	redis   kv.Client
	memory  *memory
	log     *dropLog
	lookups *prometheus.CounterVec
	audits  []auditor
	// prefixes begin the names of the caches' keys.
	prefixes []string
}

// NewGroup returns a Group with no caches, which together may keep memoryBytes on this instance.
func NewGroup(redis kv.Client, memoryBytes uint64, metrics prometheus.Registerer) *Group {
	kept := newMemory(memoryBytes)
	lookups := promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "tandian_cache_lookups_total", Help: "Keys looked up, by cache and by result: memory, hit in Redis, or miss.",
	}, []string{"cache", "result"})
	return &Group{redis: redis, memory: kept, log: newDropLog(redis, kept), lookups: lookups}
}

// Drop deletes keys from Redis, and has every instance forget them.
func (g *Group) Drop(ctx context.Context, keys ...string) error {
	// An instance that forgot a key before Redis did would read it again.
	if err := g.redis.Delete(ctx, keys...); err != nil {
		return err
	}
	return g.log.append(ctx, keys)
}

// DropAll empties every cache, on every instance.
func (g *Group) DropAll(ctx context.Context) error {
	if err := g.redis.DeletePrefixed(ctx, g.prefixes...); err != nil {
		return err
	}
	return g.redis.Delete(ctx, g.log.key)
}
