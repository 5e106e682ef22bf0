// Package ratelimit counts requests in Redis, so that instances share limits.
package ratelimit

import (
	"context"
	"math"
	"time"

	"github.com/go-redis/redis_rate/v10"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/kv"
)

const timeout = time.Second

// Rule allows Count events in each Per, all at once or spread out.
type Rule struct {
	// Name is part of the Redis key.
	Name string
	// What completes "too many …".
	What  string
	Count int
	Per   time.Duration
}

// Limiter applies rules, unless it is disabled.
type Limiter struct {
	redis   *kv.Client
	counter *redis_rate.Limiter
	enabled bool
}

// New returns a Limiter.
func New(redis *kv.Client, enabled bool) *Limiter {
	return &Limiter{redis: redis, counter: redis_rate.NewLimiter(redis.Direct()), enabled: enabled}
}

// Enabled reports whether any rule applies.
func (l *Limiter) Enabled() bool { return l.enabled }

// Take counts n events of a subject, or returns RATE_LIMITED. While Redis is
// down everything passes, so that reads and social writes go on.
func (l *Limiter) Take(ctx context.Context, rule Rule, subject string, n int) error {
	if !l.enabled || l.redis.IsDown() {
		return nil
	}
	limit := redis_rate.Limit{Rate: rule.Count, Burst: rule.Count, Period: rule.Per}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), timeout)
	defer cancel()
	result, err := l.counter.AllowN(ctx, l.redis.Key(rule.Name+":"+subject), limit, n)
	if err != nil {
		_ = l.redis.Classify(err)
		return nil
	}
	if result.Allowed > 0 {
		return nil
	}
	seconds := math.Ceil(result.RetryAfter.Seconds())
	refusal := fault.New(fault.RateLimited, "too many %s; try again in %.0f s", rule.What, seconds)
	refusal.RetryAfter = time.Duration(seconds) * time.Second
	return refusal
}
