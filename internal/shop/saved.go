package shop

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entsaved "github.com/tandian/tandian/ent/savedshop"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

var savedCursors = page.NewKind(23)

// SetSaved puts a shop on the user's list or takes it off. Doing either twice changes nothing.
func (s *Service) SetSaved(ctx context.Context, by actor.Actor, id int64, saved bool) (*ent.Shop, error) {
	if err := by.RequireActive(); err != nil {
		return nil, err
	}
	row, err := s.Current(ctx, id, "id")
	if err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if !saved {
			_, err := tx.Ent().SavedShop.Delete().Where(entsaved.UserID(by.UserID), entsaved.ShopIDIn(id, row.ID)).Exec(ctx)
			return err
		}
		return tx.Ent().SavedShop.Create().SetUserID(by.UserID).SetShopID(row.ID).SetSavedAt(time.Now().UnixMicro()).
			OnConflictColumns(entsaved.FieldUserID, entsaved.FieldShopID).UpdateShopID().Exec(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("changing the saved shops: %w", err)
	}
	return row, nil
}

// Saved returns a page of the user's own list, the latest saved first.
func (s *Service) Saved(ctx context.Context, by actor.Actor, request page.Request) (page.Page[ent.Shop], error) {
	list := page.List[ent.Shop]{Kind: savedCursors, Select: s.saved.Select, Load: s.Read}
	return list.Page(ctx, by, by.UserID, request)
}

// AreSaved reports whether the viewer has saved each shop.
func (s *Service) AreSaved(ctx context.Context, by actor.Actor, ids []int64) ([]bool, error) {
	if by.IsGuest() {
		return make([]bool, len(ids)), nil
	}
	var savedIDs []int64
	err := s.db.Ent().SavedShop.Query().Where(entsaved.UserID(by.UserID), store.In(entsaved.FieldShopID, ids)).
		Select(entsaved.FieldShopID).Scan(ctx, &savedIDs)
	if err != nil {
		return nil, fmt.Errorf("looking for saved shops: %w", err)
	}
	saved := lo.Keyify(savedIDs)
	return slice.Map(ids, func(id int64) bool { return lo.HasKey(saved, id) }), nil
}

// moveSaves keeps the save of the other shop for someone who has saved both.
func moveSaves(ctx context.Context, tx *outbox.Tx, from, to int64) (more bool, err error) {
	saves, err := store.Select[*ent.SavedShop](ctx, tx, `
		DELETE FROM saved_shops WHERE id IN (SELECT id FROM saved_shops WHERE shop_id = $1 LIMIT $2) RETURNING user_id, saved_at`, from, moveBatch)
	if err != nil || len(saves) == 0 {
		return false, err
	}
	return true, tx.Ent().SavedShop.MapCreateBulk(saves, func(row *ent.SavedShopCreate, i int) {
		row.SetShopID(to).SetUserID(saves[i].UserID).SetSavedAt(saves[i].SavedAt)
	}).OnConflictColumns(entsaved.FieldUserID, entsaved.FieldShopID).UpdateShopID().Exec(store.Unprepared(ctx))
}
