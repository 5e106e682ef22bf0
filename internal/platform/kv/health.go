package kv

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"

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

var errDown = fault.Outage(errors.New("redis is down"))

type health struct {
	state atomic.Int32
	log   *slog.Logger
}

// IsDown reports whether calls fail without being tried.
func (h *health) IsDown() bool { return h.state.Load() == down }

// IsCurrent reports whether copies of SQL data may be read from Redis.
func (h *health) IsCurrent() bool { return h.state.Load() == up }

func (h *health) markDown(cause error) {
	if h.state.Swap(down) == up {
		h.log.Warn("Redis is down; serving from SQL", "cause", cause.Error())
	}
}

// Recover ends an outage if Redis answers and catchUp succeeds.
func (c *Client) Recover(ctx context.Context, catchUp func(context.Context) error) error {
	if answers := c.Ping(ctx) == nil; !answers {
		return nil
	}
	c.state.Store(recovering)
	if err := catchUp(ctx); err != nil {
		return err
	}
	if c.state.CompareAndSwap(recovering, up) {
		c.log.Info("Redis is back")
	}
	return nil
}
