package media

import (
	"context"
	"fmt"
	"time"

	"github.com/tandian/tandian/ent"
	enthold "github.com/tandian/tandian/ent/imagehold"
	entimage "github.com/tandian/tandian/ent/storedimage"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// deletionLease outlasts the job that deletes the files, even if the instances' clocks differ a little.
const deletionLease = job.PassTimeout + 2*time.Second

// candidate is an image that may have nothing left to keep it.
type candidate struct {
	Name string
	// LostUse is false if only a hold has ended, which is no reason to delete what release 1 stored.
	LostUse bool
}

// deleteIfUnused marks an image as deleted, which stops new uses, and then deletes its files. No transaction is open
// while the store works. Instead a lease makes an upload of the same bytes wait.
func (s *Service) deleteIfUnused(ctx context.Context, e event.Occurrence[candidate]) error {
	var leased bool
	err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) (err error) {
		leased, err = s.beginDeletion(ctx, tx, e.Item)
		return err
	})
	if err != nil || !leased {
		return err
	}
	if err := s.deleteFiles(ctx, e.Item.Name); err != nil {
		// The lease stays, since the store may yet carry out a request that timed out.
		return fmt.Errorf("deleting the image %s: %w", e.Item.Name, err)
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		return tx.Ent().StoredImage.Update().Where(entimage.Name(e.Item.Name)).SetDeletingUntil(0).Exec(ctx)
	})
}

func (s *Service) beginDeletion(ctx context.Context, tx *outbox.Tx, c candidate) (leased bool, err error) {
	rows, err := lock(ctx, tx, true, c.Name)
	if err != nil {
		return false, err
	}
	image := rows[0]
	if isBeingDeleted(image) { // That attempt may fail, or have failed.
		return false, s.maybeUnused.RecordAt(ctx, tx, time.UnixMicro(image.DeletingUntil), c)
	}
	inherited := image.Inherited && !c.LostUse
	kept, err := isHeld(ctx, tx, c.Name)
	if err == nil && !kept && !inherited {
		kept, err = isUsed(ctx, tx.Tx, c.Name)
	}
	if err != nil {
		return false, err
	}
	update := tx.Ent().StoredImage.UpdateOneID(image.ID).SetInherited(inherited)
	if leased = !kept && !inherited; leased {
		update.SetDeleted(true).SetDeletingUntil(time.Now().Add(deletionLease).UnixMicro())
	}
	return leased, update.Exec(ctx)
}

func isBeingDeleted(image *ent.StoredImage) bool { return image.DeletingUntil > time.Now().UnixMicro() }

// isHeld also clears away the image's expired holds.
func isHeld(ctx context.Context, tx *outbox.Tx, name string) (bool, error) {
	holds := tx.Ent().ImageHold
	if _, err := holds.Delete().Where(enthold.Name(name), enthold.ExpiresAtLTE(time.Now().UnixMicro())).Exec(ctx); err != nil {
		return false, err
	}
	return holds.Query().Where(enthold.Name(name)).Exist(ctx)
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
