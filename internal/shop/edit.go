package shop

import (
	"cmp"
	"context"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Create adds a shop.
func (s *Service) Create(ctx context.Context, by actor.Actor, change Change) (row *ent.Shop, err error) {
	if err := s.allow(ctx, by, change); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		create := tx.Ent().Shop.Create()
		change.WriteTo(create.Mutation())
		s.DropMaps(tx, *change.TypeID.Value)
		row, err = create.Save(ctx)
		return err
	})
	return row, err
}

// Insert stores new shops whose columns an importer has set.
func (s *Service) Insert(ctx context.Context, tx *outbox.Tx, rows []*ent.ShopCreate) error {
	revision, err := nextRevision(ctx, tx)
	if err != nil {
		return err
	}
	for _, row := range rows {
		row.SetRevision(revision)
	}
	return tx.Ent().Shop.CreateBulk(rows...).Exec(store.Unprepared(ctx))
}

// Update changes a shop.
func (s *Service) Update(ctx context.Context, by actor.Actor, id int64, change Change) (row *ent.Shop, err error) {
	if err := s.allow(ctx, by, change); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		before, err := store.Found(tx.Ent().Shop.Query().Where(entshop.ID(id), store.Locked).Only(ctx))
		if before == nil {
			return cmp.Or[error](err, fault.Missing("id", "shop"))
		}
		row, err = s.update(ctx, tx, before, change)
		return err
	})
	return row, err
}

func (s *Service) update(ctx context.Context, tx *outbox.Tx, before *ent.Shop, change Change) (*ent.Shop, error) {
	update := tx.Ent().Shop.UpdateOneID(before.ID)
	change.WriteTo(update.Mutation())
	after, err := update.Save(ctx)
	if err != nil {
		return nil, err
	}
	tx.Drop(s.Shops.Key(before.ID))
	if after.TypeID != before.TypeID || LocationOf(after) != LocationOf(before) {
		s.DropMaps(tx, before.TypeID, after.TypeID)
	}
	return after, nil
}

func (s *Service) allow(ctx context.Context, by actor.Actor, change Change) error {
	if err := cmp.Or(by.RequireAdmin(), change.Check()); err != nil || !change.TypeID.Set {
		return err
	}
	if found, err := s.Type(ctx, *change.TypeID.Value); found == nil {
		return cmp.Or[error](err, fault.Missing("input.typeId", "shop type"))
	}
	return nil
}

// LocationOf returns where a shop is.
func LocationOf(row *ent.Shop) Location { return Location{row.Latitude, row.Longitude} }
