// Package ratelimit limits how often a subject, such as a user or an address, may do something. Instances share their
// counts through Redis, and count alone while it cannot.
//
// A count is kept as a debt: the time until the allowance is whole again. Each event adds Per/Count to it, and an
// event that would take it past Per is refused.
package ratelimit

import (
	"context"
	"log/slog"
	"math"
	"time"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/kv"
)

// Limiter applies the declared rules.
type Limiter struct {
	// counters lacks the rules that are off.
	counters map[*Rule]*counter
}

// New returns a Limiter, which refuses nothing unless it is enabled.
func New(redis kv.Client, log *slog.Logger, enabled bool, overrides Overrides) *Limiter {
	l := &Limiter{counters: map[*Rule]*counter{}}
	if !enabled {
		return l
	}
	shared := &sharedDebts{redis: redis, log: log}
	for name, rule := range declared {
		applied, overridden := overrides[name]
		if !overridden {
			applied = *rule
		}
		if applied.Count > 0 {
			l.counters[rule] = newCounter(applied, shared)
		}
	}
	return l
}

// Interval is the time in which one event's allowance returns, or zero if the rule is off.
func (l *Limiter) Interval(rule *Rule) time.Duration {
	if c := l.counters[rule]; c != nil {
		return c.costOf(1)
	}
	return 0
}

// Take counts n events of a subject, or else counts nothing and returns RATE_LIMITED. More events than the rule ever
// allows take the whole allowance.
func (l *Limiter) Take(ctx context.Context, rule *Rule, subject string, n int) error {
	c := l.counters[rule]
	if c == nil {
		return nil
	}
	wait := c.take(ctx, subject, c.costOf(n))
	if wait <= 0 {
		return nil
	}
	seconds := math.Ceil(wait.Seconds())
	refusal := fault.New(fault.RateLimited, "too many %s; try again in %.0f s", rule.What, seconds)
	refusal.RetryAfter = time.Duration(seconds) * time.Second
	return refusal
}

// Charge counts n events that have already happened, even past the allowance. A negative n gives events back.
func (l *Limiter) Charge(ctx context.Context, rule *Rule, subject string, n int) {
	if c := l.counters[rule]; c != nil {
		c.charge(ctx, subject, c.costOf(n))
	}
}

// Reserve takes all of the claims or none, and giveBack undoes that. To count only failures, reserve before the
// attempt and give back after a success: then attempts made at the same time cannot slip past the limit.
func (l *Limiter) Reserve(ctx context.Context, claims ...Claim) (giveBack func(), err error) {
	undo := func(taken []Claim) {
		for _, claim := range taken {
			l.Charge(ctx, claim.rule, claim.subject, -claim.events)
		}
	}
	for i, claim := range claims {
		if err := l.Take(ctx, claim.rule, claim.subject, claim.events); err != nil {
			undo(claims[:i])
			return nil, err
		}
	}
	return func() { undo(claims) }, nil
}
