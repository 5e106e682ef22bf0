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
	pipelines *batch.Batcher[call, error]
}

// call is one caller's part of a round trip: commands to queue, or else keys to read into values.
type call struct {
	queue        func(redis.Pipeliner)
	keys, values []string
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
	return c.submit(ctx, call{queue: queue})
}

func (c *Client) submit(ctx context.Context, part call) error {
	if c.IsDown() {
		return errDown
	}
	failure, err := c.pipelines.Do(ctx, part)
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

func (c *Client) send(ctx context.Context, calls []call) ([]error, error) {
	if c.IsDown() {
		return nil, errDown
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	pipe := c.direct.Pipeline()
	ends := make([]int, len(calls))
	for i, part := range calls {
		if part.queue != nil {
			part.queue(pipe)
		}
		ends[i] = pipe.Len()
	}
	read := c.queueReads(ctx, pipe, calls)
	commands, err := pipe.Exec(ctx)
	failures := make([]error, len(calls))
	if firstFailure(read.commands) == nil {
		read.share(calls)
	}
	if err == nil {
		return failures, nil
	}
	c.resendScripts(ctx, commands)
	// A lost connection fails every command alike, and Classify may ask Redis, so each error is classified once.
	classified := map[string]error{}
	start := 0
	for i, end := range ends {
		own := lo.Ternary(calls[i].queue != nil, commands[start:end], read.commands)
		if failure := firstFailure(own); failure != nil {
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
