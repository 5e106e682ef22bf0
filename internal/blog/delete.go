package blog

import (
	"cmp"
	"context"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/staff"
)

// Delete removes a blog with its likes and comments. A moderator's reason is shown to its author.
func (s *Service) Delete(ctx context.Context, by actor.Actor, id int64, reason *string) error {
	if err := cmp.Or(by.RequireActive(), acts.CheckReason(reason)); err != nil {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return s.DeleteIn(ctx, tx, by, id, reason) })
}

// DeleteIn is Delete within a larger transaction.
func (s *Service) DeleteIn(ctx context.Context, tx *outbox.Tx, by actor.Actor, id int64, reason *string) error {
	row, err := s.lockWithAuthor(ctx, tx, id)
	if err != nil {
		return err
	}
	deleted := Event{BlogID: id, AuthorID: row.AuthorID}
	if row.AuthorID != by.UserID {
		if !by.Can(actor.Moderate) {
			return fault.New(fault.Forbidden, "only its author or a moderator may delete a blog")
		}
		deleted.ModeratorID = by.UserID
		act := acts.Act{Action: acts.BlogDeleted, Kind: ident.Blog, ID: id, PersonID: row.AuthorID, Reason: reason, Removed: Text(row)}
		if deleted.ActID, err = s.moderate(ctx, tx, by, row.ShopID, act); err != nil {
			return err
		}
	}
	if err := s.Deleting.Record(ctx, tx, deleted); err != nil {
		return err
	}
	tx.Drop(s.hot.top.Key(), s.trending.top.Key())
	if err := tx.Ent().Blog.DeleteOneID(id).Exec(ctx); err != nil {
		return err
	}
	if err := s.recastOne(ctx, tx, row, row); err != nil {
		return err
	}
	if deleted.At, err = Tick(ctx, tx); err != nil {
		return err
	}
	images := media.Change{RowID: id, Before: row.ImageUrls, UserID: row.AuthorID, Moderated: deleted.ModeratorID != 0}
	if err := s.images.Save(ctx, tx, images); err != nil {
		return err
	}
	return s.Deleted.Record(ctx, tx, deleted)
}

// moderate records a removal, unless the moderator has a stake in its author or in the shop that it is about.
func (s *Service) moderate(ctx context.Context, tx *outbox.Tx, by actor.Actor, shopID int64, act acts.Act) (actID int64, err error) {
	if err := cmp.Or(s.accounts.RequireImpartial(ctx, tx, by, act.PersonID), staff.RequireOutsider(ctx, tx, by, shopID)); err != nil {
		return 0, err
	}
	return acts.RecordForTelling(ctx, tx, by, act)
}

// Text is a blog's title and content.
func Text(row *ent.Blog) string { return row.Title + "\n" + row.Content }
