package store

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/tandian/tandian/internal/platform/fault"
)

// searchWait is how long a search waits for its turn. It leaves the rest of a request's time for the statement.
const searchWait = 3 * time.Second

var errSearchesBusy = fault.Outage(errors.New("too many searches are waiting; --search-connections sets how many run at once"))

type (
	unpreparedKey struct{}
	searchingKey  struct{}
)

// Unprepared has PostgreSQL plan each statement for its own values, for those whose best plan depends on them.
func Unprepared(ctx context.Context) context.Context {
	return context.WithValue(ctx, unpreparedKey{}, true)
}

// Searching marks queries whose cost the caller chooses. They are Unprepared, and take turns on a small share of
// the pool, so that they cannot take the connections that sign-in and orders need. A query that waits too long for
// its turn fails as an outage. Inside a transaction, which has its connection already, nothing waits.
func Searching(ctx context.Context) context.Context {
	return context.WithValue(Unprepared(ctx), searchingKey{}, true)
}

// turns holds one token for each search that is running. Waiters are served in order of arrival.
type turns chan struct{}

// take waits for a turn if ctx is a search's. The function that it returns ends the turn.
func (t turns) take(ctx context.Context) (release func(), err error) {
	if t == nil || ctx.Value(searchingKey{}) == nil {
		return func() {}, nil
	}
	select {
	case t <- struct{}{}:
		return sync.OnceFunc(func() { <-t }), nil
	case <-time.After(searchWait):
		return nil, errSearchesBusy
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
