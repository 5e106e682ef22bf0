package notification

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	entclock "github.com/tandian/tandian/ent/notificationclock"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// clock orders one user's notifications. Writers lock it, so times rise in commit order on any number of instances.
// Nothing can then appear behind a cursor, and a single time says what has been read.
type clock struct {
	UserID      int64 `sql:"id"`
	Latest      int64 `sql:"latest"`
	ReadThrough int64 `sql:"read_through"`
}

// tick returns a time that is later than all before it.
func (c *clock) tick() int64 {
	c.Latest = max(time.Now().UnixMicro(), c.Latest+1)
	return c.Latest
}

// loadClocks leaves out those who have had no notification. The zero clock stands for them.
func (s *Service) loadClocks(ctx context.Context, userIDs []int64) (map[int64]clock, error) {
	var rows []clock
	err := s.db.Ent().NotificationClock.Query().Where(store.In(entclock.FieldID, userIDs)).
		Select(entclock.Columns...).Scan(ctx, &rows)
	if err != nil {
		return nil, fmt.Errorf("loading notification clocks: %w", err)
	}
	return lo.KeyBy(rows, func(row clock) int64 { return row.UserID }), nil
}

// lockClocks locks the users' clocks in ID order, and creates those that are missing.
func lockClocks(ctx context.Context, tx *outbox.Tx, userIDs []int64) (map[int64]*clock, error) {
	rows, err := store.Select[*clock](ctx, tx, `
		INSERT INTO notification_clocks (id, latest, read_through)
		SELECT DISTINCT u, 0, 0 FROM unnest($1::bigint[]) AS asked(u) WHERE true ORDER BY u
		ON CONFLICT (id) DO UPDATE SET latest = notification_clocks.latest
		RETURNING id, latest, read_through`, userIDs)
	if err != nil {
		return nil, fmt.Errorf("locking notification clocks: %w", err)
	}
	return lo.KeyBy(rows, func(row *clock) int64 { return row.UserID }), nil
}

func saveClocks(ctx context.Context, tx *outbox.Tx, clocks []*clock) error {
	_, err := tx.Exec(ctx, `
		UPDATE notification_clocks SET latest = t FROM unnest($1::bigint[], $2::bigint[]) AS ticked(u, t) WHERE id = u`,
		slice.Map(clocks, func(c *clock) int64 { return c.UserID }),
		slice.Map(clocks, func(c *clock) int64 { return c.Latest }))
	return err
}
