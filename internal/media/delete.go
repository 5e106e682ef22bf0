package media

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tandian/tandian/ent"
	enthold "github.com/tandian/tandian/ent/imagehold"
	entimage "github.com/tandian/tandian/ent/storedimage"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// deletionLease outlasts the job that deletes the files, even if the instances' clocks differ a little.
const deletionLease = job.PassTimeout + 2*time.Second

// candidate is an image that may have nothing left to keep it.
type candidate struct{ Name string }

// release has the images deleted, unless something else keeps them.
func (s *Service) release(ctx context.Context, tx *outbox.Tx, names []string) error {
	return s.maybeUnused.Record(ctx, tx, slice.Map(names, func(name string) candidate { return candidate{name} })...)
}

// deleteIfUnused deletes an image that has no use and no hold. Nobody can save such an image, so only an upload of the
// same bytes could interfere. A lease makes that wait, and no transaction is open while the store works.
func (s *Service) deleteIfUnused(ctx context.Context, e event.Occurrence[candidate]) error {
	name := e.Item.Name
	leaseEnd := time.Now().Add(deletionLease).UnixMicro()
	var leased bool
	err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) (err error) {
		leased, err = s.beginDeletion(ctx, tx, name, leaseEnd)
		return err
	})
	if err != nil || !leased {
		return err
	}
	if err := s.deleteFiles(ctx, name); err != nil {
		// The lease stays, since the store may yet carry out a request that timed out.
		return fmt.Errorf("deleting the image %s: %w", name, err)
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		_, err := tx.Ent().StoredImage.Delete().Where(entimage.Name(name), entimage.DeletingUntil(leaseEnd)).Exec(ctx)
		return err
	})
}

func (s *Service) beginDeletion(ctx context.Context, tx *outbox.Tx, name string, leaseEnd int64) (leased bool, err error) {
	busyUntil, err := lockLease(ctx, tx, name)
	if err != nil {
		return false, err
	}
	if busyUntil.After(time.Now()) { // That attempt may fail, or have failed.
		return false, s.maybeUnused.RecordAt(ctx, tx, busyUntil, candidate{name})
	}
	_, err = tx.Ent().ImageHold.Delete().Where(enthold.Name(name), enthold.ExpiresAtLTE(time.Now().UnixMicro())).Exec(ctx)
	if err != nil {
		return false, err
	}
	kept, err := store.SelectOne[bool](ctx, tx,
		`SELECT EXISTS (SELECT 1 FROM image_uses WHERE name = $1) OR EXISTS (SELECT 1 FROM image_holds WHERE name = $1)`, name)
	if err != nil || kept {
		return false, err
	}
	return true, tx.Ent().StoredImage.Update().Where(entimage.Name(name)).SetDeletingUntil(leaseEnd).Exec(ctx)
}

// deleteFiles deletes the image before its thumbnails. makeThumbnail relies on that order.
func (s *Service) deleteFiles(ctx context.Context, name string) error {
	if err := s.storage.Delete(ctx, name); err != nil {
		return err
	}
	original, _ := parseUploadURL(PathPrefix + name)
	for _, width := range thumbnailWidths {
		if width >= original.width {
			break
		}
		if err := s.storage.Delete(ctx, thumbnail{original, width}.name()); err != nil {
			return err
		}
	}
	return nil
}

// lock locks the images' rows in the order of their names, and makes those that are missing.
func lock(ctx context.Context, tx *outbox.Tx, names ...string) error {
	images := tx.Ent().StoredImage
	rows := slice.Map(slices.Sorted(slices.Values(names)), func(name string) *ent.StoredImageCreate {
		return images.Create().SetName(name)
	})
	if err := images.CreateBulk(rows...).OnConflictColumns(entimage.FieldName).UpdateName().Exec(ctx); err != nil {
		return fmt.Errorf("locking images: %w", err)
	}
	return nil
}

// lockLease locks an image's row, and returns the time until which a job may be deleting its files.
func lockLease(ctx context.Context, tx *outbox.Tx, name string) (time.Time, error) {
	if err := lock(ctx, tx, name); err != nil {
		return time.Time{}, err
	}
	row, err := tx.Ent().StoredImage.Query().Where(entimage.Name(name)).Only(ctx)
	if err != nil {
		return time.Time{}, err
	}
	return time.UnixMicro(row.DeletingUntil), nil
}
