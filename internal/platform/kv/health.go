package kv

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/singleflight"

	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	up int32 = iota
	// down: nobody calls Redis, so it misses invalidations.
	down
	// recovering: writers invalidate again, but readers stay on SQL until the
	// missed invalidations have been replayed.
	recovering
)

const (
	// secondChance is how long Redis has to answer a PING after a command got no answer. With the command's own
	// timeout, it still leaves a request the time to fall back on SQL.
	secondChance = 1500 * time.Millisecond
	probeKey     = "probe"
)

var errDown = fault.Outage(errors.New("redis is down"))

type health struct {
	state atomic.Int32
	// trustedUntil is nil in a command, which runs no jobs.
	trustedUntil atomic.Pointer[time.Time]
	pings        singleflight.Group
	log          *slog.Logger
}

func (h *health) IsDown() bool { return h.state.Load() == down }

func (h *health) IsCurrent() bool {
	until := h.trustedUntil.Load()
	return h.state.Load() == up && (until == nil || time.Until(*until) > 0)
}

func (h *health) TrustUntil(until time.Time) { h.trustedUntil.Store(&until) }

func (h *health) MarkDown(cause error) {
	if h.state.Swap(down) == up {
		h.log.Warn("Redis is down; serving from SQL", "cause", cause.Error())
	}
}

// classify returns an outage unless err is Redis's complaint about one command. It marks Redis as down if Redis says
// that it cannot serve, or does not answer a PING either: one slow reply or lost connection fails only its callers.
func (c *connection) classify(err error) error {
	_, replied := errors.AsType[redis.Error](err)
	switch {
	case isUnfit(err), errors.Is(err, errSweeping):
		c.MarkDown(err)
	case replied:
		return fmt.Errorf("redis: %w", err)
	case !c.IsDown() && !c.stillAnswers():
		c.MarkDown(err)
	}
	return fault.Outage(fmt.Errorf("redis: %w", err))
}

// isUnfit reports whether Redis answered that it cannot serve for now.
func isUnfit(err error) bool {
	prefixes := []string{
		"LOADING", "READONLY", "MASTERDOWN", "CLUSTERDOWN", "TRYAGAIN", "BUSY ", "OOM", "MISCONF", "NOREPLICAS", "NOAUTH", "WRONGPASS",
	}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return redis.HasErrorPrefix(err, prefix) })
}

// stillAnswers shares one PING among all who ask meanwhile.
func (c *connection) stillAnswers() bool {
	_, err, _ := c.pings.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), secondChance)
		defer cancel()
		return nil, c.Ping(ctx)
	})
	return err == nil
}

func (c *connection) Recover(ctx context.Context, catchUp func(context.Context) error) error {
	if writable := c.tryWriting(ctx) == nil; !writable {
		return nil
	}
	if err := c.vetMasters(ctx); err != nil {
		return err
	}
	c.state.CompareAndSwap(down, recovering)
	if err := catchUp(ctx); err != nil {
		return err
	}
	if c.state.CompareAndSwap(recovering, up) {
		c.log.Info("Redis is back")
	}
	return nil
}

func (c *connection) Ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return c.eachMaster(ctx, func(ctx context.Context, node *redis.Client) error { return node.Ping(ctx).Err() })
}

// tryWriting is a harder test than Ping, which a full or read-only Redis passes.
func (c *connection) tryWriting(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	const writeAndDelete = `redis.call('SET', KEYS[1], '') return redis.call('DEL', KEYS[1])`
	if err := c.direct.Eval(ctx, writeAndDelete, []string{c.Key(probeKey)}).Err(); err != nil || !c.cluster {
		return err
	}
	// That key lives on one node. A script that begins with #! declares that it may write, so any node that could
	// not take a write refuses it.
	return c.eachMaster(ctx, func(ctx context.Context, node *redis.Client) error {
		return node.Eval(ctx, "#!lua\nreturn 1", nil).Err()
	})
}

func (c *connection) eachMaster(ctx context.Context, visit func(context.Context, *redis.Client) error) error {
	if cluster, ok := c.direct.(*redis.ClusterClient); ok {
		return cluster.ForEachMaster(ctx, visit)
	}
	return visit(ctx, c.direct.(*redis.Client))
}
