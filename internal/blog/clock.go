package blog

import (
	"context"
	"time"

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Tick takes the next time on the clock: now in microseconds, or the last time
// plus one. It locks the clock until tx ends, so times rise in commit order and
// no blog appears behind a cursor. Call it as late as possible.
func Tick(ctx context.Context, tx *outbox.Tx) (int64, error) { return tickAt(ctx, tx, time.Now()) }

func tickAt(ctx context.Context, tx *outbox.Tx, now time.Time) (int64, error) {
	return store.SelectOne[int64](ctx, tx, `
		INSERT INTO feed_clocks (id, score) VALUES (1, $1)
		ON CONFLICT (id) DO UPDATE SET score = GREATEST(feed_clocks.score + 1, excluded.score) RETURNING score`,
		now.UnixMicro())
}

// Clock returns the time of the last committed change to any blog, or 0.
func (s *Service) Clock(ctx context.Context) (int64, error) {
	clock, err := store.Found(s.db.Ent().FeedClock.Query().First(ctx))
	if clock == nil {
		return 0, err
	}
	return clock.Latest, nil
}
