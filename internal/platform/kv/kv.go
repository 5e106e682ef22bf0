// Package kv is the connection to Redis. Concurrent requests share pipelines,
// and an outage is noticed once, so that later requests do not wait for it.
package kv

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/slice"
)

const (
	// MaxTTL bounds every key that copies SQL, and so the life of an old copy.
	MaxTTL = 10 * time.Minute
	// timeout leaves a request the time to fall back on SQL.
	timeout = 2 * time.Second
)

// Client is one site's share of a Redis.
type Client struct {
	health
	direct    redis.UniversalClient
	cluster   bool
	prefix    string
	observe   func(context.Context)
	pipelines *batch.Batcher[func(redis.Pipeliner), error]
}

// Key returns name within the site's prefix.
func (c *Client) Key(name string) string { return c.prefix + name }

// Direct is for pub/sub and for the libraries that take a go-redis client.
func (c *Client) Direct() redis.UniversalClient { return c.direct }

// Close closes the connections.
func (c *Client) Close() error { return c.direct.Close() }

// Run sends the commands that queue adds, in one round trip, and returns their
// first error other than redis.Nil. queue runs on another goroutine, and its
// results may be read only after a nil return.
func (c *Client) Run(ctx context.Context, queue func(redis.Pipeliner)) error {
	if c.IsDown() {
		return errDown
	}
	failure, err := c.pipelines.Do(ctx, queue)
	c.observe(ctx)
	if err != nil {
		return err
	}
	return failure
}

// Do is Run for one command.
func Do[C redis.Cmder](ctx context.Context, c *Client, command func(redis.Pipeliner) C) (C, error) {
	var result C
	if err := c.Run(ctx, func(pipe redis.Pipeliner) { result = command(pipe) }); err != nil {
		var none C
		return none, err
	}
	return result, nil
}

func (c *Client) send(ctx context.Context, queues []func(redis.Pipeliner)) ([]error, error) {
	if c.IsDown() {
		return nil, errDown
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	pipe := c.direct.Pipeline()
	ends := make([]int, len(queues))
	for i, queue := range queues {
		queue(pipe)
		ends[i] = pipe.Len()
	}
	commands, err := pipe.Exec(ctx)
	failures := make([]error, len(queues))
	if err == nil {
		return failures, nil
	}
	c.resendScripts(ctx, commands)
	// A lost connection fails every command alike, and Classify may ask Redis, so each error is classified once.
	classified := map[string]error{}
	start := 0
	for i, end := range ends {
		if failure := firstFailure(commands[start:end]); failure != nil {
			if classified[failure.Error()] == nil {
				classified[failure.Error()] = c.Classify(failure)
			}
			failures[i] = classified[failure.Error()]
		}
		start = end
	}
	return failures, nil
}

func firstFailure(commands []redis.Cmder) error {
	for _, command := range commands {
		if err := command.Err(); err != nil && !errors.Is(err, redis.Nil) {
			return err
		}
	}
	return nil
}

// GetMany returns each key's value, or "" where there is none.
func (c *Client) GetMany(ctx context.Context, keys []string) ([]string, error) {
	if c.cluster || len(keys) == 1 {
		gets := make([]*redis.StringCmd, len(keys))
		err := c.Run(ctx, func(pipe redis.Pipeliner) {
			for i, key := range keys {
				gets[i] = pipe.Get(ctx, key)
			}
		})
		if err != nil {
			return nil, err
		}
		return slice.Map(gets, (*redis.StringCmd).Val), nil
	}
	get, err := Do(ctx, c, func(pipe redis.Pipeliner) *redis.SliceCmd { return pipe.MGet(ctx, keys...) })
	if err != nil {
		return nil, err
	}
	return slice.Map(get.Val(), func(value any) string { text, _ := value.(string); return text }), nil
}

// Delete removes keys, which may lie in different Cluster slots.
func (c *Client) Delete(ctx context.Context, keys ...string) error {
	return c.Run(ctx, func(pipe redis.Pipeliner) {
		if !c.cluster {
			pipe.Unlink(ctx, keys...)
			return
		}
		for _, key := range keys {
			pipe.Unlink(ctx, key)
		}
	})
}

// Scan lists the site's keys that match a pattern. It is for checks, not requests.
func (c *Client) Scan(ctx context.Context, pattern string) ([]string, error) {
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
