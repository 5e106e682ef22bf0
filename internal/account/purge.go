package account

import (
	"context"
	"fmt"
	"time"

	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
)

const (
	// lastWriteWithin outlasts a request that began before its account was deleted,
	// and a session's copy in a Redis that came back with old data.
	lastWriteWithin = kv.MaxTTL + 10*time.Second
	// purgeTurn is how long one account's purge runs before others get a turn.
	purgeTurn = 2 * time.Second
)

// consumeDeletions purges an account at once, and again when no write of its own can
// still be under way. Until then it stays hidden, so nobody sees what such a write left.
func (s *Service) consumeDeletions() {
	s.Deleted.OneByOne(event.Options{Name: "purge account"}, func(ctx context.Context, e event.Occurrence[Event]) error {
		return s.purge(ctx, e.Item.UserID)
	})
	s.purgedAgain.OneByOne(event.Options{Name: "finish purge"}, func(ctx context.Context, e event.Occurrence[Event]) error {
		if err := s.purge(ctx, e.Item.UserID); err != nil {
			return err
		}
		return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
			tx.Drop(s.ejected.Key())
			return tx.Ent().User.UpdateOneID(e.Item.UserID).SetPurgedAt(time.Now()).Exec(ctx)
		})
	})
}

func (s *Service) purge(ctx context.Context, userID int64) (err error) {
	turnEnds := time.Now().Add(purgeTurn)
	for _, column := range s.people {
		for more := column.Erase != nil; more; {
			if more, err = column.Erase(ctx, userID); err != nil {
				return fmt.Errorf("erasing user %d from %s: %w", userID, column.Name, err)
			}
			if more && time.Now().After(turnEnds) {
				return event.ErrUnfinished
			}
		}
	}
	return nil
}
