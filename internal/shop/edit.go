package shop

import (
	"cmp"
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

// Create adds a shop.
func (s *Service) Create(ctx context.Context, by actor.Actor, change Change) (row *ent.Shop, err error) {
	if err := cmp.Or(by.RequireAdmin(), change.Check()); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if err := requireType(ctx, tx, "input.typeId", change.TypeID.Value); err != nil {
			return err
		}
		revision, err := nextRevision(ctx, tx)
		if err != nil {
			return err
		}
		create := tx.Ent().Shop.Create().SetRevision(revision).SetEditedFields(change.fieldsUnlike(nil))
		change.WriteTo(create.Mutation())
		if row, err = create.Save(ctx); err != nil {
			return err
		}
		return s.saveImages(ctx, tx, by.UserID, nil, row)
	})
	return row, err
}

// Insert stores new shops whose columns an importer has set.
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

// Update changes a shop. Its managers may too, but only admins close or reopen it.
func (s *Service) Update(ctx context.Context, by actor.Actor, id int64, change Change) (row *ent.Shop, err error) {
	if err := cmp.Or(s.staff.RequireActive(ctx, by, staff.Manager, id), change.Check()); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if err := requireType(ctx, tx, "input.typeId", change.TypeID.Value); err != nil {
			return err
		}
		before, err := store.Found(tx.Ent().Shop.Query().Where(entshop.ID(id), store.Locked).Only(ctx))
		if err != nil {
			return err
		}
		if before == nil {
			return fault.Missing("id", "shop")
		}
		if !by.Admin && differs(change.Closed, &before.Closed) {
			return fault.New(fault.Forbidden, "only admins may close or reopen a shop")
		}
		if err := markEdited(ctx, tx, before, change); err != nil {
			return err
		}
		if row, err = s.update(ctx, tx, before, change); err != nil || !change.ImageURLs.Set {
			return err
		}
		return s.saveImages(ctx, tx, by.UserID, before.ImageUrls, row)
	})
	return row, err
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
