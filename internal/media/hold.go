package media

import (
	"context"
	"fmt"
	"time"

	enthold "github.com/tandian/tandian/ent/imagehold"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// holdLife is how long an upload waits for its uploader to use it.
	holdLife = 24 * time.Hour
	// deletionPoll is how often an upload looks whether the deletion of the same bytes has ended.
	deletionPoll = 50 * time.Millisecond
	purgeBatch   = 200
)

// hold keeps an image for its uploader, who may use it after confirmHold. It waits for a deletion that is under way,
// which would take the new file too.
func (s *Service) hold(ctx context.Context, userID int64, name string) error {
	for {
		var held bool
		err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) (err error) {
			held, err = s.tryHold(ctx, tx, userID, name)
			return err
		})
		if held || err != nil {
			return err
		}
		select {
		case <-time.After(deletionPoll):
		case <-ctx.Done():
			return errBusy
		}
	}
}

func (s *Service) tryHold(ctx context.Context, tx *outbox.Tx, userID int64, name string) (held bool, err error) {
	busyUntil, err := lockLease(ctx, tx, name)
	if err != nil || busyUntil.After(time.Now()) {
		return false, err
	}
	expiry := time.Now().Add(holdLife)
	err = tx.Ent().ImageHold.Create().SetName(name).SetUserID(userID).SetExpiresAt(expiry.UnixMicro()).SetPending(true).
		OnConflictColumns(enthold.FieldName, enthold.FieldUserID).UpdateExpiresAt().Exec(ctx)
	if err != nil {
		return false, err
	}
	return true, s.maybeUnused.RecordAt(ctx, tx, expiry, candidate{name})
}

// confirmHold records that the file is stored.
func (s *Service) confirmHold(ctx context.Context, userID int64, name string) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		return tx.Ent().ImageHold.Update().Where(enthold.Name(name), enthold.UserID(userID)).SetPending(false).Exec(ctx)
	})
}

// dropHolds ends a user's holds on some images.
func dropHolds(ctx context.Context, tx *outbox.Tx, userID int64, names []string) error {
	if len(names) == 0 {
		return nil
	}
	_, err := tx.Ent().ImageHold.Delete().Where(enthold.UserID(userID), store.In(enthold.FieldName, names)).Exec(ctx)
	return err
}

// eraseHolds lets go of what a deleted account uploaded and never used.
func (s *Service) eraseHolds(ctx context.Context, userID int64) (more bool, err error) {
	names, err := s.db.Ent().ImageHold.Query().Where(enthold.UserID(userID)).Limit(purgeBatch).
		Select(enthold.FieldName).Strings(ctx)
	if err != nil || len(names) == 0 {
		return false, err
	}
	return true, s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if err := dropHolds(ctx, tx, userID, names); err != nil {
			return fmt.Errorf("purging uploads: %w", err)
		}
		return s.release(ctx, tx, names)
	})
}
