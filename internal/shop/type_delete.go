package shop

import (
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entformer "github.com/tandian/tandian/ent/formertypename"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// moveBatch keeps each transaction of a merge short, since it locks shops that people are rating and buying from.
	moveBatch = 500
	// mergeTimeout is longer than a request's, so that a large merge ends in one call.
	mergeTimeout = time.Minute
)

// DeleteType deletes a type, after moving its shops to the type moveTo. If it is
// cut off, the type still exists, and calling it again goes on with the rest.
func (s *Service) DeleteType(ctx context.Context, by actor.Actor, id int64, moveTo *int64) error {
	if err := by.Require(actor.EditCatalog); err != nil {
		return err
	}
	if moveTo != nil && *moveTo == id && id != 0 {
		return input.Refuse("moveTo", "must be another type")
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), mergeTimeout)
	defer cancel()
	for deleted := false; !deleted; {
		err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) (err error) {
			if deleted, err = s.emptyOrDeleteType(ctx, tx, id, moveTo); err != nil || !deleted {
				return err
			}
			return recordType(ctx, tx, by, acts.TypeDeleted, id)
		})
		if ent.IsConstraintError(err) {
			// A shop joined the type, or the other type was deleted, at that very moment. The next step sees which.
			deleted = false
		} else if err != nil {
			return err
		}
	}
	return nil
}

// emptyOrDeleteType moves a batch of the type's shops, or deletes the type if it has none.
func (s *Service) emptyOrDeleteType(ctx context.Context, tx *outbox.Tx, id int64, moveTo *int64) (deleted bool, err error) {
	old, err := lockType(ctx, tx, id)
	if err != nil {
		return false, err
	}
	if err := requireType(ctx, tx, "moveTo", moveTo); err != nil {
		return false, err
	}
	// In this order, an index leads straight to them.
	shopIDs, err := tx.Ent().Shop.Query().Where(entshop.TypeID(id)).
		Order(entshop.ByRatingCount(), entshop.ByID()).Limit(moveBatch).IDs(ctx)
	switch {
	case err != nil:
		return false, err
	case len(shopIDs) == 0:
		return true, s.deleteEmptyType(ctx, tx, old, moveTo)
	case moveTo == nil:
		return false, input.Refuse("moveTo", "is required, because the type has shops")
	}
	return false, s.moveShops(ctx, tx, shopIDs, id, *moveTo)
}

func (s *Service) moveShops(ctx context.Context, tx *outbox.Tx, ids []int64, from, to int64) error {
	ids, err := tx.Ent().Shop.Query().Where(store.In(entshop.FieldID, ids), entshop.TypeID(from), store.Locked).IDs(ctx)
	if err != nil {
		return err
	}
	revision, err := nextRevision(ctx, tx)
	if err != nil {
		return err
	}
	tx.Drop(s.shops.Keys(ids)...)
	return tx.Ent().Shop.Update().Where(store.In(entshop.FieldID, ids)).SetTypeID(to).SetRevision(revision).Exec(ctx)
}

func (s *Service) deleteEmptyType(ctx context.Context, tx *outbox.Tx, old *ent.ShopType, heirID *int64) (err error) {
	names := tx.Ent().FormerTypeName
	if heirID == nil {
		_, err = names.Delete().Where(entformer.TypeID(old.ID)).Exec(ctx)
	} else if err = keepFormerName(ctx, tx, old, *heirID); err == nil {
		err = names.Update().Where(entformer.TypeID(old.ID)).SetTypeID(*heirID).Exec(ctx)
	}
	if err != nil {
		return err
	}
	tx.Drop(s.types.Key())
	if err := tx.Ent().ShopType.DeleteOneID(old.ID).Exec(ctx); err != nil {
		return err
	}
	return s.icons.Save(ctx, tx, media.Change{RowID: old.ID, Before: media.List(old.IconURL)})
}
