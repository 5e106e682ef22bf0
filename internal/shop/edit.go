package shop

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

// Create adds a shop.
func (s *Service) Create(ctx context.Context, by actor.Actor, change Change) (*ent.Shop, error) {
	if err := by.Require(actor.EditCatalog); err != nil {
		return nil, err
	}
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.Shop, error) {
		row, err := s.CreateIn(ctx, tx, by.UserID, change)
		if err != nil {
			return nil, err
		}
		return row, acts.Record(ctx, tx, by, acts.Act{Action: acts.ShopCreated, Kind: ident.Shop, ID: row.ID})
	})
}

// CreateIn adds a shop, whose images are the author's, for a caller that has checked the right to.
func (s *Service) CreateIn(ctx context.Context, tx *outbox.Tx, authorID int64, change Change) (*ent.Shop, error) {
	if err := cmp.Or(change.Check(), change.CheckWords(s.words)); err != nil {
		return nil, err
	}
	if err := requireType(ctx, tx, "input.typeId", change.TypeID.Value); err != nil {
		return nil, err
	}
	create := tx.Ent().Shop.Create().SetEditedFields(change.fieldsUnlike(nil))
	change.WriteTo(create.Mutation())
	rows, err := s.Insert(ctx, tx, []*ent.ShopCreate{create})
	if err != nil {
		return nil, err
	}
	return rows[0], s.saveImages(ctx, tx, authorID, nil, rows[0])
}

// Insert stores new shops whose columns have been set.
func (s *Service) Insert(ctx context.Context, tx *outbox.Tx, rows []*ent.ShopCreate) ([]*ent.Shop, error) {
	revision, err := nextRevision(ctx, tx)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		row.SetRevision(revision)
	}
	return tx.Ent().Shop.CreateBulk(rows...).Save(store.Unprepared(ctx))
}

// Update changes a shop. Its managers may too, but they cannot close or reopen it.
func (s *Service) Update(ctx context.Context, by actor.Actor, id int64, change Change) (*ent.Shop, error) {
	if err := s.staff.RequireActive(ctx, by, staff.Manager, actor.EditCatalog, id); err != nil {
		return nil, err
	}
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.Shop, error) {
		row, err := s.UpdateIn(ctx, tx, by, by.UserID, id, change)
		if err != nil {
			return nil, err
		}
		return row, staff.RecordOutsider(ctx, tx, by, staff.Manager, id, acts.Act{Action: acts.ShopUpdated, Kind: ident.Shop, ID: id})
	})
}

// UpdateIn is Update for a caller that has checked the actor's right to edit the shop. New images are the author's.
func (s *Service) UpdateIn(ctx context.Context, tx *outbox.Tx, by actor.Actor, authorID, id int64, change Change) (*ent.Shop, error) {
	if err := change.Check(); err != nil {
		return nil, err
	}
	if err := requireType(ctx, tx, "input.typeId", change.TypeID.Value); err != nil {
		return nil, err
	}
	before, err := store.Found(tx.Ent().Shop.Query().Where(entshop.ID(id), store.Locked).Only(ctx))
	if err != nil {
		return nil, err
	}
	if before == nil {
		return nil, fault.Missing("id", "shop")
	}
	if before.MergedIntoID != 0 {
		return nil, errMerged("id")
	}
	// Words that an import brought do not stand in the way of other changes.
	if err := change.Unlike(before).CheckWords(s.words); err != nil {
		return nil, err
	}
	if differs(change.Closed, &before.Closed) {
		if !by.Can(actor.EditCatalog) {
			return nil, fault.New(fault.Forbidden, "a manager may not close or reopen a shop")
		}
		if err := staff.RequireOutsider(ctx, tx, by, id); err != nil {
			return nil, err
		}
	}
	if err := markEdited(ctx, tx, before, change); err != nil {
		return nil, err
	}
	row, err := s.update(ctx, tx, before, change)
	if err != nil || !change.ImageURLs.Set {
		return row, err
	}
	return row, s.saveImages(ctx, tx, authorID, before.ImageUrls, row)
}

// markEdited records the fields that a person is changing, so that no file changes them afterwards.
func markEdited(ctx context.Context, tx *outbox.Tx, before *ent.Shop, change Change) error {
	edited := lo.Union(before.EditedFields, change.fieldsUnlike(textsOf(before)))
	if len(edited) == len(before.EditedFields) {
		return nil
	}
	return tx.Ent().Shop.Update().Where(entshop.ID(before.ID)).SetEditedFields(edited).Exec(ctx)
}

// update changes a shop whose row is locked.
func (s *Service) update(ctx context.Context, tx *outbox.Tx, before *ent.Shop, change Change) (*ent.Shop, error) {
	revision, err := nextRevision(ctx, tx)
	if err != nil {
		return nil, err
	}
	update := tx.Ent().Shop.UpdateOneID(before.ID).SetRevision(revision)
	change.WriteTo(update.Mutation())
	after, err := update.Save(ctx)
	if err != nil {
		return nil, err
	}
	tx.Drop(s.shops.Key(before.ID))
	if after.Closed != before.Closed {
		err = s.Closed.Record(ctx, tx, Closing{ShopID: after.ID, Closed: after.Closed})
	}
	return after, err
}
