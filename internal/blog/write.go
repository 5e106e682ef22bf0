package blog

import (
	"cmp"
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/feed"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/idempotency"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Limits on a blog's text, in characters.
const (
	MaxTitle   = 100
	MaxContent = 10_000
)

// Change is an update of a blog. A new blog needs Title and Content.
type Change struct {
	Title, Content input.Change[string]
	ImageURLs      input.Change[[]string]
	Rating         input.Change[int]
}

func (c Change) check(hasShop bool) error {
	if stars := c.Rating.Value; stars != nil && (*stars < 1 || *stars > 5) {
		return input.Refuse("input.rating", "must be from 1 to 5")
	}
	if c.Rating.Value != nil && !hasShop {
		return input.Refuse("input.rating", "needs a shop to rate")
	}
	return cmp.Or(input.ChangedText("input.title", c.Title, MaxTitle), input.ChangedText("input.content", c.Content, MaxContent),
		media.CheckURLs("input.imageUrls", c.ImageURLs.OrZero()))
}

func (c Change) writeTo(row *ent.BlogMutation) {
	c.Title.Apply(row.SetTitle, nil)
	c.Content.Apply(row.SetContent, nil)
	c.ImageURLs.Apply(row.SetImageUrls, row.ClearImageUrls)
	c.Rating.Apply(row.SetRating, row.ClearRating)
}

// Publish adds a blog, about a shop unless shopID is nil.
func (s *Service) Publish(ctx context.Context, by actor.Actor, shopID *int64, draft Change, key *string) (row *ent.Blog, err error) {
	if err := cmp.Or(by.RequireUser(), draft.check(shopID != nil)); err != nil {
		return nil, err
	}
	if shopID != nil {
		if found, err := s.shops.Shops.Get(ctx, *shopID); found == nil {
			return nil, cmp.Or[error](err, fault.Missing("input.shopId", "shop"))
		}
	}
	defer s.feed.Announce()
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		row = nil
		id, err := idempotency.Key{UserID: by.UserID, Operation: "publishBlog", Client: key}.Once(ctx, tx.Tx, func() (int64, error) {
			if row, err = s.insert(ctx, tx, by.UserID, shopID, draft); err != nil {
				return 0, err
			}
			return row.ID, nil
		})
		if err == nil && row == nil {
			row, err = tx.Ent().Blog.Get(ctx, id)
		}
		return err
	})
	if ent.IsNotFound(err) {
		return nil, fault.Refuse(fault.NotFound, "idempotencyKey", "the blog published with this key has been deleted")
	}
	return row, err
}

func (s *Service) insert(ctx context.Context, tx *outbox.Tx, authorID int64, shopID *int64, draft Change) (row *ent.Blog, err error) {
	tx.Drop(s.hot.Key(cache.Only))
	err = s.voting(ctx, tx, draft.Rating.Value != nil, *cmp.Or(shopID, new(int64)), authorID, func(score int64) error {
		create := tx.Ent().Blog.Create().SetAuthorID(authorID).SetNillableShopID(shopID).SetScore(score)
		draft.writeTo(create.Mutation())
		if row, err = create.Save(ctx); err != nil {
			return err
		}
		return s.feed.Record(ctx, tx, score, feed.Published, row.ID, authorID)
	})
	return row, err
}

// Update changes the actor's own blog.
func (s *Service) Update(ctx context.Context, by actor.Actor, id int64, change Change) (row *ent.Blog, err error) {
	err = s.alter(ctx, by, id, func(ctx context.Context, tx *outbox.Tx, before *ent.Blog) error {
		if before.AuthorID != by.UserID {
			return fault.New(fault.Forbidden, "only its author may edit a blog")
		}
		if err := change.check(before.ShopID != 0); err != nil || change == (Change{}) {
			row = before
			return err
		}
		return s.voting(ctx, tx, change.Rating.Set, before.ShopID, before.AuthorID, func(score int64) error {
			update := tx.Ent().Blog.UpdateOneID(id).SetEditedAt(time.UnixMicro(score))
			change.writeTo(update.Mutation())
			if row, err = update.Save(ctx); err != nil {
				return err
			}
			return s.feed.Record(ctx, tx, score, feed.Edited, id, before.AuthorID)
		})
	})
	return row, err
}

// Delete removes a blog with its likes and comments.
func (s *Service) Delete(ctx context.Context, by actor.Actor, id int64) error {
	return s.alter(ctx, by, id, func(ctx context.Context, tx *outbox.Tx, before *ent.Blog) error {
		if before.AuthorID != by.UserID && !by.Admin {
			return fault.New(fault.Forbidden, "only its author or an admin may delete a blog")
		}
		tx.Drop(s.hot.Key(cache.Only))
		// The likes go first, so that their number does not hold up the feed's clock.
		if err := s.likes.Forget(ctx, tx, id); err != nil {
			return err
		}
		return s.voting(ctx, tx, before.Rating != nil, before.ShopID, before.AuthorID, func(score int64) error {
			if err := tx.Ent().Blog.DeleteOneID(id).Exec(ctx); err != nil {
				return err
			}
			return s.feed.Record(ctx, tx, score, feed.Deleted, id, before.AuthorID)
		})
	})
}

// alter runs write on a locked blog.
func (s *Service) alter(ctx context.Context, by actor.Actor, id int64, write func(context.Context, *outbox.Tx, *ent.Blog) error) error {
	if err := by.RequireUser(); err != nil {
		return err
	}
	defer s.feed.Announce()
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		before, err := s.lock(ctx, tx, id, "id")
		if err != nil {
			return err
		}
		return write(ctx, tx, before)
	})
}

func (s *Service) lock(ctx context.Context, tx *outbox.Tx, id int64, path string) (*ent.Blog, error) {
	tx.Drop(s.Blogs.Key(id))
	row, err := tx.Ent().Blog.Query().Where(entblog.ID(id), store.Locked).Only(ctx)
	if ent.IsNotFound(err) {
		return nil, fault.Missing(path, "blog")
	}
	return row, err
}

// voting runs write with the next score, and keeps the shop's rating in step if
// the write touches a rating.
func (s *Service) voting(ctx context.Context, tx *outbox.Tx, rates bool, shopID, authorID int64, write func(score int64) error) error {
	scored := func() error {
		score, err := s.feed.Tick(ctx, tx)
		if err != nil {
			return err
		}
		return write(score)
	}
	if !rates || shopID == 0 {
		return scored()
	}
	return s.shops.Revote(ctx, tx, shopID, authorID, scored)
}
