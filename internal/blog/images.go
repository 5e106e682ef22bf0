package blog

import (
	"context"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
)

func (s *Service) imageColumn() media.Column {
	return media.Column{Name: "blogs.image_urls", Argument: "input.imageUrls", Remove: s.removeImage}
}

func (s *Service) saveImages(ctx context.Context, tx *outbox.Tx, before []string, row *ent.Blog) error {
	return s.images.Save(ctx, tx, media.Change{RowID: row.ID, Before: before, After: row.ImageUrls, UserID: row.AuthorID})
}

// removeImage tells open feeds of the change. It does not mark the blog as edited, since its author did nothing.
func (s *Service) removeImage(ctx context.Context, tx *outbox.Tx, id int64, upload string) error {
	before, err := s.lockWithAuthor(ctx, tx, id)
	if err != nil {
		return fault.IgnoreMissing(err)
	}
	update := tx.Ent().Blog.UpdateOneID(id)
	Change{ImageURLs: input.To(media.Without(before.ImageUrls, upload))}.writeTo(update.Mutation())
	row, err := update.Save(ctx)
	if err != nil {
		return err
	}
	if err := s.recastOne(ctx, tx, before, row); err != nil {
		return err
	}
	at, err := Tick(ctx, tx)
	if err != nil {
		return err
	}
	if err := s.saveImages(ctx, tx, before.ImageUrls, row); err != nil {
		return err
	}
	return s.Edited.Record(ctx, tx, Event{BlogID: id, AuthorID: row.AuthorID, At: at})
}
