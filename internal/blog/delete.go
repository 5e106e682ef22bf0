package blog

import (
	"context"

	entcomment "github.com/tandian/tandian/ent/comment"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// Delete removes a blog with its likes and comments.
func (s *Service) Delete(ctx context.Context, by actor.Actor, id int64) error {
	if err := by.RequireActive(); err != nil {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return s.DeleteIn(ctx, tx, by, id) })
}

// DeleteIn is Delete within a larger transaction.
func (s *Service) DeleteIn(ctx context.Context, tx *outbox.Tx, by actor.Actor, id int64) error {
	row, err := s.lockWithAuthor(ctx, tx, id)
	if err != nil {
		return err
	}
	deleted := Event{BlogID: id, AuthorID: row.AuthorID}
	if row.AuthorID != by.UserID {
		if !by.Can(actor.Moderate) {
			return fault.New(fault.Forbidden, "only its author or an admin may delete a blog")
		}
		deleted.ModeratorID = by.UserID
	}
	// Its likes and comments would go by cascade, but then under the locks of the shop and the clock.
	if err := s.Deleting.Record(ctx, tx, deleted); err != nil {
		return err
	}
	if _, err := tx.Ent().Comment.Delete().Where(entcomment.BlogID(id)).Exec(ctx); err != nil {
		return err
	}
	tx.Drop(s.hot.Key())
	if err := s.revote(ctx, tx, row, 0); err != nil {
		return err
	}
	if deleted.At, err = Tick(ctx, tx); err != nil {
		return err
	}
	if err := tx.Ent().Blog.DeleteOneID(id).Exec(ctx); err != nil {
		return err
	}
	images := media.Change{RowID: id, Before: row.ImageUrls, UserID: row.AuthorID, Moderated: deleted.ModeratorID != 0}
	if err := s.images.Save(ctx, tx, images); err != nil {
		return err
	}
	return s.Deleted.Record(ctx, tx, deleted)
}
