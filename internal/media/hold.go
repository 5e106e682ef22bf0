package media

import (
	"context"
	"fmt"
	"time"

	"github.com/tandian/tandian/ent"
	enthold "github.com/tandian/tandian/ent/imagehold"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// holdLife is how long an upload waits for its uploader to use it.
	holdLife = 24 * time.Hour
	// deletionPoll is how often an upload looks whether the deletion of the same bytes has ended.
	deletionPoll = 50 * time.Millisecond
	purgeBatch   = 200
)

// hold keeps an image for its uploader. It waits for a deletion that is under way, which would take the new file too.
func (s *Service) hold(ctx context.Context, userID int64, name string) error {
	// Today's uploads have a row before they have a file. So if a row has to be made for a file, release 1 stored it.
	inherited, err := s.isStored(ctx, name)
	if err != nil {
		return err
	}
	for {
		held := false
		err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
			rows, err := lock(ctx, tx, inherited, name)
			if held = err == nil && !isBeingDeleted(rows[0]); !held {
				return err
			}
			return s.addHold(ctx, tx, userID, rows[0])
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

func (s *Service) addHold(ctx context.Context, tx *outbox.Tx, userID int64, image *ent.StoredImage) error {
	if image.Deleted {
		if err := tx.Ent().StoredImage.UpdateOneID(image.ID).SetDeleted(false).Exec(ctx); err != nil {
			return err
		}
	}
	expiry := time.Now().Add(holdLife)
	err := tx.Ent().ImageHold.Create().SetName(image.Name).SetUserID(userID).SetExpiresAt(expiry.UnixMicro()).
		OnConflictColumns(enthold.FieldName, enthold.FieldUserID).UpdateExpiresAt().Exec(ctx)
	if err != nil {
		return err
	}
	return s.maybeUnused.RecordAt(ctx, tx, expiry, candidate{Name: image.Name})
}

// dropHolds ends a user's holds on some images.
func dropHolds(ctx context.Context, tx *outbox.Tx, userID int64, names []string) error {
	if len(names) == 0 {
		return nil
	}
	_, err := tx.Ent().ImageHold.Delete().Where(enthold.UserID(userID), store.In(enthold.FieldName, names)).Exec(ctx)
	return err
}

// PurgeUploads lets go of what a deleted account uploaded and never used. It is an account.PurgeStep.
func (s *Service) PurgeUploads(ctx context.Context, userID int64) (more bool, err error) {
	names, err := s.db.Ent().ImageHold.Query().Where(enthold.UserID(userID)).Limit(purgeBatch).
		Select(enthold.FieldName).Strings(ctx)
	if err != nil || len(names) == 0 {
		return false, err
	}
	return true, s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if err := dropHolds(ctx, tx, userID, names); err != nil {
			return fmt.Errorf("purging uploads: %w", err)
		}
		return s.maybeUnused.Record(ctx, tx, slice.Map(names, func(name string) candidate { return candidate{Name: name} })...)
	})
}
