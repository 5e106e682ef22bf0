package store

import (
	"cmp"
	"context"

	"github.com/tandian/tandian/internal/platform/fair"
)

type (
	unpreparedKey struct{}
	searchingKey  struct{}
)

// Unprepared has PostgreSQL plan each statement for its own values, for those whose best plan depends on them.
func Unprepared(ctx context.Context) context.Context {
	return context.WithValue(ctx, unpreparedKey{}, true)
}

// Searching marks queries whose cost the caller chooses. They are Unprepared, and get a small part of the pool.
func Searching(ctx context.Context) context.Context {
	return context.WithValue(Unprepared(ctx), searchingKey{}, true)
}

// shares divide the pool among callers. A quarter of it is left to jobs and batches, which work for many.
type shares struct{ requests, searches *fair.Semaphore }

func newShares(pool, searches int) *shares {
	quarter := max(1, pool/4)
	searches = min(pool-1, cmp.Or(searches, max(1, pool/8)))
	return &shares{requests: fair.New(pool-quarter, max(2, quarter)), searches: fair.New(searches, searches)}
}

// acquire waits for the caller's share. A transaction, which has its connection already, has no shares.
func (s *shares) acquire(ctx context.Context) (release func(), err error) {
	caller := fair.From(ctx)
	switch {
	case s == nil || caller == fair.Caller{}:
		return func() {}, nil
	case ctx.Value(searchingKey{}) != nil:
		return s.searches.Acquire(ctx, caller, 0)
	}
	return s.requests.Acquire(ctx, caller, 0)
}
