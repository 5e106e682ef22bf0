// Package kv is the connection to Redis. Concurrent requests share pipelines,
// and an outage is noticed once, so that later requests do not wait for it.
// What Redis holds from before a restart or failover is deleted, and not returned.
package kv

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/batch"
)

const (
	// MaxTTL bounds every key that copies SQL, and so the life of an old copy.
	MaxTTL = 10 * time.Minute
	// timeout leaves a request the time to fall back on SQL.
	timeout = 2 * time.Second
)

// Client is one site's share of a Redis, as Open returns it. Run, Do and Direct take it for any other command.
//
// It names no type of go-redis, because every package that can reach one through its imports' types takes about
// two seconds longer to compile.
type Client interface {
	// Key returns name within the site's prefix.
	Key(name string) string
	// GetMany returns each key's value, or "" where there is none.
	GetMany(ctx context.Context, keys []string) ([]string, error)
	// Delete removes keys, which may lie in different Cluster slots.
	Delete(ctx context.Context, keys ...string) error
	// Scan lists the site's keys that match a pattern. It is for checks, not requests.
	Scan(ctx context.Context, pattern string) ([]string, error)
	// DeletePrefixed deletes the site's keys whose names begin with one of the prefixes.
	// It scans all of Redis, so it is for commands, not requests.
	DeletePrefixed(ctx context.Context, prefixes ...string) error

	// IsDown reports whether calls fail without being tried.
	IsDown() bool
	// IsCurrent reports whether copies of SQL data may be read from Redis.
	IsCurrent() bool
	// TrustUntil sets the time at which IsCurrent turns false, unless it is called again.
	TrustUntil(until time.Time)
	// Resets counts the times that a node was found restarted, failed over or flushed. It rises before any reply of
	// that node is returned, so what was learnt from Redis under a lower count may be forgotten in time.
	Resets() uint64
	// MarkDown takes Redis out of use on this instance, until Recover brings it back.
	MarkDown(cause error)
	// Recover ends an outage if Redis takes writes and catchUp succeeds.
	Recover(ctx context.Context, catchUp func(context.Context) error) error
	// Ping asks Redis itself, even while it counts as down.
	Ping(ctx context.Context) error
	Close() error
}

// connection is the only Client.
type connection struct {
	health
	direct    redis.UniversalClient
	cluster   bool
	prefix    string
	spared    []string
	observe   func(context.Context)
	pipelines *batch.Batcher[call, error]

	marksMu sync.Mutex
	// marks lists, oldest first, the marks that were used under each key. A shard has one key, whichever node leads it.
	marks  map[string][]*mark
	resets atomic.Uint64
}

// Direct is for pub/sub and for the libraries that take a go-redis client. Its replies may be from old data.
func Direct(c Client) redis.UniversalClient { return c.(*connection).direct }

func (c *connection) Key(name string) string { return c.prefix + name }
func (c *connection) Resets() uint64         { return c.resets.Load() }
func (c *connection) Close() error           { return c.direct.Close() }

// keysPerCommand keeps one command from holding Redis for long. On Cluster, the keys may lie in different slots.
func (c *connection) keysPerCommand() int { return lo.Ternary(c.cluster, 1, 500) }

func (c *connection) GetMany(ctx context.Context, keys []string) ([]string, error) {
	var replies []*redis.SliceCmd
	err := Run(ctx, c, func(pipe redis.Pipeliner) {
		for chunk := range slices.Chunk(keys, c.keysPerCommand()) {
			replies = append(replies, pipe.MGet(ctx, chunk...))
		}
	})
	if err != nil {
		return nil, err
	}
	values := make([]string, 0, len(keys))
	for _, reply := range replies {
		for _, value := range reply.Val() {
			text, _ := value.(string)
			values = append(values, text)
		}
	}
	return values, nil
}

func (c *connection) Delete(ctx context.Context, keys ...string) error {
	return Run(ctx, c, func(pipe redis.Pipeliner) {
		for chunk := range slices.Chunk(keys, c.keysPerCommand()) {
			pipe.Unlink(ctx, chunk...)
		}
	})
}

func (c *connection) Scan(ctx context.Context, pattern string) ([]string, error) {
	var (
		mu   sync.Mutex
		keys []string
	)
	scanNode := func(ctx context.Context, node *redis.Client) error {
		found := node.Scan(ctx, 0, c.Key(pattern), 1000).Iterator()
		for key := range found.Vals(ctx) {
			mu.Lock()
			keys = append(keys, key)
			mu.Unlock()
		}
		return found.Err()
	}
	err := c.eachMaster(ctx, scanNode)
	return lo.Uniq(keys), err
}

func (c *connection) DeletePrefixed(ctx context.Context, prefixes ...string) error {
	keys, err := c.Scan(ctx, "*")
	if err != nil {
		return fmt.Errorf("listing Redis keys: %w", err)
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return !c.beginsWithAny(key, prefixes) })
	for chunk := range slices.Chunk(keys, 1000) {
		if err := c.Delete(ctx, chunk...); err != nil {
			return fmt.Errorf("deleting Redis keys: %w", err)
		}
	}
	return nil
}

func (c *connection) beginsWithAny(key string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, c.Key(prefix)) })
}
