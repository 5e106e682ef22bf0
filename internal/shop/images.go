package shop

import (
	"context"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

func (s *Service) declareImages(uploads *media.Service) {
	s.images = uploads.Declare(media.Column{Name: "shops.image_urls", Argument: "input.imageUrls", Remove: s.removeImage})
	s.icons = uploads.Declare(media.Column{Name: "shop_types.icon_url", Argument: "input.iconUrl", Remove: s.removeIcon})
}

func (s *Service) saveImages(ctx context.Context, tx *outbox.Tx, userID int64, before []string, row *ent.Shop) error {
	return s.images.Save(ctx, tx, media.Change{RowID: row.ID, Before: before, After: row.ImageUrls, UserID: userID})
}

func (s *Service) saveIcon(ctx context.Context, tx *outbox.Tx, userID int64, before *string, row *ent.ShopType) error {
	return s.icons.Save(ctx, tx, media.Change{RowID: row.ID, Before: media.List(before), After: media.List(row.IconURL), UserID: userID})
}

func (s *Service) removeImage(ctx context.Context, tx *outbox.Tx, id int64, upload string) error {
	before, err := store.Found(tx.Ent().Shop.Query().Where(entshop.ID(id), store.Locked).Only(ctx))
	if err != nil || before == nil {
		return err
	}
	row, err := s.update(ctx, tx, before, Change{ImageURLs: input.To(media.Without(before.ImageUrls, upload))})
	if err != nil {
		return err
	}
	return s.saveImages(ctx, tx, 0, before.ImageUrls, row)
}

func (s *Service) removeIcon(ctx context.Context, tx *outbox.Tx, id int64, upload string) error {
	before, err := lockType(ctx, tx, id)
	if err != nil {
		return fault.IgnoreMissing(err)
	}
	if len(media.Without(media.List(before.IconURL), upload)) > 0 {
		return nil
	}
	tx.Drop(s.types.Key())
	row, err := tx.Ent().ShopType.UpdateOneID(id).ClearIconURL().Save(ctx)
	if err != nil {
		return err
	}
	return s.saveIcon(ctx, tx, 0, before.IconURL, row)
}
