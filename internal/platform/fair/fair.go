// Package fair is the one way to share what is scarce. The longer a caller has lately held slots, the further back in
// the queue they stand. So more requests, or slower ones, win no larger share, and nobody is passed for ever.
package fair

import (
	"context"
	"math"
	"slices"
	"sync"
	"time"
)

// halfLife is how fast the time that a caller has had is forgotten.
const halfLife = 30 * time.Second

// Caller is whom a slot counts against: a user, a guest's address, or a row that many want. The zero Caller is the
// server itself.
type Caller struct {
	ID      int64
	Address string
}

type contextKey struct{}

// With marks ctx as a caller's request.
func With(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, contextKey{}, caller)
}

// From returns the caller that With was given.
func From(ctx context.Context) Caller {
	caller, _ := ctx.Value(contextKey{}).(Caller)
	return caller
}

// Holding is the context for work that has a slot. It names no caller, so the work waits for no caller's share of
// something else, which would keep the slot from others.
func Holding(ctx context.Context) context.Context { return With(ctx, Caller{}) }

// Semaphore is a number of slots on one instance.
type Semaphore struct {
	slots, perCaller int

	mu       sync.Mutex
	free     int
	held     map[Caller]int
	used     map[Caller]time.Duration
	halvedAt time.Time
	waiting  []*waiter
}

type waiter struct {
	caller   Caller
	estimate time.Duration
	came     time.Time
	granted  chan struct{}
}

// New returns a Semaphore of whose slots one caller may hold perCaller.
func New(slots, perCaller int) *Semaphore {
	return &Semaphore{slots: slots, free: slots, perCaller: perCaller, held: map[Caller]int{}, used: map[Caller]time.Duration{}}
}

// PerCaller returns a Semaphore that limits only each caller.
func PerCaller(slots int) *Semaphore { return New(math.MaxInt, slots) }

// Acquire waits for a slot until ctx ends. estimate is how long the work will take, if that is known, so that short
// work goes first. release may be called more than once.
func (s *Semaphore) Acquire(ctx context.Context, caller Caller, estimate time.Duration) (release func(), err error) {
	w := &waiter{caller: caller, estimate: estimate, came: time.Now(), granted: make(chan struct{})}
	s.mu.Lock()
	s.waiting = append(s.waiting, w)
	s.grant()
	s.mu.Unlock()

	select {
	case <-w.granted:
	case <-ctx.Done():
		if s.withdraw(w) {
			return nil, ctx.Err()
		}
	}
	began := time.Now()
	return sync.OnceFunc(func() { s.release(caller, time.Since(began)) }), nil
}

// withdraw reports false if the waiter has just been given a slot.
func (s *Semaphore) withdraw(w *waiter) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := len(s.waiting)
	s.waiting = slices.DeleteFunc(s.waiting, func(other *waiter) bool { return other == w })
	return len(s.waiting) < before
}

func (s *Semaphore) release(caller Caller, took time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.free++
	if s.held[caller]--; s.held[caller] == 0 {
		delete(s.held, caller)
	}
	if time.Since(s.halvedAt) > halfLife {
		for other := range s.used {
			if s.used[other] /= 2; s.used[other] < time.Millisecond {
				delete(s.used, other)
			}
		}
		s.halvedAt = time.Now()
	}
	s.used[caller] += took
	s.grant()
}

// grant gives out one slot, since each call follows one new waiter or one release.
func (s *Semaphore) grant() {
	if s.free == 0 {
		return
	}
	// In an even share, this much time passes for each moment that one waiter is served.
	crowding := time.Duration(1 + len(s.waiting)/s.slots)
	next, earliest := -1, time.Time{}
	for i, w := range s.waiting {
		turn := w.came.Add(crowding * (s.used[w.caller] + w.estimate))
		if (next < 0 || turn.Before(earliest)) && s.held[w.caller] < s.perCaller {
			next, earliest = i, turn
		}
	}
	if next < 0 {
		return
	}
	s.free--
	s.held[s.waiting[next].caller]++
	close(s.waiting[next].granted)
	s.waiting = slices.Delete(s.waiting, next, next+1)
}
