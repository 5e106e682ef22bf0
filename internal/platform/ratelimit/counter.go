package ratelimit

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/job"
)

const (
	// maxSubjects bounds a rule's memory to about 6 MB. Redis still knows the subjects that are forgotten.
	maxSubjects = 1 << 15
	// largeCount is the least allowance that an instance may spend without asking Redis.
	largeCount = 250
	// An instance reports in the background once it has spent a fiftieth of a large allowance. It spends at most a
	// tenth that Redis does not know of, which is therefore how far each instance can overshoot.
	reportShare, leaseShare = 50, 10
)

// counter is one rule's counts on this instance.
type counter struct {
	rule   Rule
	shared *sharedDebts
	// prefix holds the allowance, so that a changed setting does not inherit debts at the old price.
	prefix string

	mu       sync.Mutex
	balances *simplelru.LRU[string, *balance]
}

// balance is what this instance knows of one subject.
type balance struct {
	// wholeAt is when the debt will have run out.
	wholeAt time.Time
	// unsent is debt that Redis has not been told of, and sending is on its way there.
	unsent, sending time.Duration
	// unsentSince is when unsent began to grow.
	unsentSince time.Time
	reporting   bool
	// answers counts those that Redis has given.
	answers int
}

func newCounter(rule Rule, shared *sharedDebts) *counter {
	return &counter{
		rule: rule, shared: shared, prefix: fmt.Sprintf("rate:%s:%d/%.0f:", rule.Name, rule.Count, rule.Per.Seconds()),
		balances: lo.Must(simplelru.NewLRU[string, *balance](maxSubjects, nil)),
	}
}

func (c *counter) costOf(events int) time.Duration {
	return c.rule.Per / time.Duration(c.rule.Count) * time.Duration(max(-c.rule.Count, min(events, c.rule.Count)))
}

// take adds cost to a subject's debt, or else returns how long the subject must wait.
func (c *counter) take(ctx context.Context, subject string, cost time.Duration) (wait time.Duration) {
	now := time.Now()
	c.mu.Lock()
	b := c.balanceOf(subject, now)
	decided := false
	if c.rule.Count >= largeCount {
		wait = b.debt(now) + cost - c.rule.Per
		decided = wait > 0 || c.lease(subject, b, now, cost)
	}
	c.mu.Unlock()
	if decided {
		return wait
	}
	return c.exchange(ctx, subject, b, cost)
}

// charge adds cost, which may be negative, whatever the debt is.
func (c *counter) charge(ctx context.Context, subject string, cost time.Duration) {
	now := time.Now()
	c.mu.Lock()
	b := c.balanceOf(subject, now)
	leased := c.rule.Count >= largeCount && c.lease(subject, b, now, cost)
	if !leased {
		b.add(now, cost)
		b.unsent += cost
	}
	c.mu.Unlock()
	if !leased {
		c.exchange(ctx, subject, b, 0)
	}
}

// balanceOf needs the lock.
func (c *counter) balanceOf(subject string, now time.Time) *balance {
	b, known := c.balances.Get(subject)
	if !known {
		b = &balance{wholeAt: now}
		c.balances.Add(subject, b)
	}
	// What was spent a whole period ago has been refilled, and reporting it now would charge it twice.
	if b.unsent == 0 || now.Sub(b.unsentSince) > c.rule.Per {
		b.unsent, b.unsentSince = 0, now
	}
	return b
}

// lease spends cost without waiting for Redis, if that stays within this instance's share. It needs the lock.
func (c *counter) lease(subject string, b *balance, now time.Time, cost time.Duration) bool {
	if (b.unsent + b.sending + cost).Abs() > c.rule.Per/leaseShare {
		return false
	}
	b.add(now, cost)
	b.unsent += cost
	if b.unsent.Abs() >= c.rule.Per/reportShare && !b.reporting {
		b.reporting = true
		go c.report(subject, b)
	}
	return true
}

func (c *counter) report(subject string, b *balance) {
	c.exchange(job.Background(context.Background()), subject, b, 0)
	c.mu.Lock()
	defer c.mu.Unlock()
	b.reporting = false
}

// exchange tells Redis of the unsent debt, asks it for cost more, and learns the debt over all instances. If Redis
// fails, this instance's own count decides.
func (c *counter) exchange(ctx context.Context, subject string, b *balance, cost time.Duration) (wait time.Duration) {
	c.mu.Lock()
	spent, answers := b.unsent, b.answers
	b.unsent, b.sending = 0, b.sending+spent
	c.mu.Unlock()

	debt, wait, ok := c.shared.add(ctx, c.prefix+subject, spent, cost, c.rule.Per)

	now := time.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	b.sending -= spent
	if ok {
		// Answers can overtake each other, and an older one must not hand back what has been spent since.
		if wholeAt := now.Add(debt + b.unsent + b.sending); b.answers == answers || wholeAt.After(b.wholeAt) {
			b.wholeAt = wholeAt
		}
		b.answers++
		return wait
	}
	if wait = b.debt(now) + cost - c.rule.Per; wait <= 0 {
		b.add(now, cost)
	}
	return wait
}

func (b *balance) debt(now time.Time) time.Duration { return max(0, b.wholeAt.Sub(now)) }

func (b *balance) add(now time.Time, cost time.Duration) { b.wholeAt = now.Add(b.debt(now) + cost) }
