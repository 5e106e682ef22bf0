package ratelimit

import (
	"context"
	"embed"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/tandian/tandian/internal/platform/kv"
)

const timeout = time.Second

//go:embed *.lua
var scripts embed.FS

var addScript = kv.NewScript(scripts, "add.lua")

// sharedDebts are the counts of all instances, in Redis.
type sharedDebts struct {
	redis   kv.Client
	log     *slog.Logger
	failing atomic.Bool
}

// add adds spent to a debt, and then cost if the sum stays within limit. It returns the new debt and, if cost was
// refused, the time until it would fit. ok is false if Redis cannot count.
func (s *sharedDebts) add(ctx context.Context, key string, spent, cost, limit time.Duration) (debt, wait time.Duration, ok bool) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	var answer []int64
	call, err := addScript.Run(ctx, s.redis, []string{s.redis.Key(key)},
		spent.Microseconds(), cost.Microseconds(), limit.Microseconds())
	if err == nil {
		answer, err = call.Int64Slice()
	}
	if err != nil {
		if !s.failing.Swap(true) {
			s.log.Warn("Redis cannot count; this instance applies rate limits on its own", "cause", err.Error())
		}
		return 0, 0, false
	}
	debt, wait = time.Duration(answer[0])*time.Microsecond, time.Duration(answer[1])*time.Microsecond
	// Only a write shows that Redis counts again: a full one still reads and deletes.
	if wrote := debt > 0 && wait == 0; wrote && s.failing.Swap(false) {
		s.log.Info("rate limits are shared again")
	}
	return debt, wait, true
}
