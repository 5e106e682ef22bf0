package blog

import (
	"cmp"
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/idempotency"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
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

func (c Change) check(hasShop bool, words *blockedwords.List) error {
	if stars := c.Rating.Value; stars != nil && (*stars < 1 || *stars > 5) {
		return input.Refuse("input.rating", "must be from 1 to 5")
	}
	if c.Rating.Value != nil && !hasShop {
		return input.Refuse("input.rating", "needs a shop to rate")
	}
	return cmp.Or(input.ChangedText("input.title", c.Title, MaxTitle), input.ChangedMultiline("input.content", c.Content, MaxContent),
		media.CheckURLs("input.imageUrls", c.ImageURLs.OrZero()),
		words.Check("input.title", c.Title.Value), words.Check("input.content", c.Content.Value))
}

func (c Change) writeTo(row *ent.BlogMutation) {
	c.Title.Apply(row.SetTitle, nil)
	c.Content.Apply(row.SetContent, nil)
	c.ImageURLs.Apply(row.SetImageUrls, row.ClearImageUrls)
	c.Rating.Apply(row.SetRating, row.ClearRating)
}

// Publish adds a blog, about a shop unless shopID is nil.
func (s *Service) Publish(ctx context.Context, by actor.Actor, shopID *int64, draft Change, key *string) (row *ent.Blog, err error) {
	if err := cmp.Or(by.RequireActive(), draft.check(shopID != nil, s.words)); err != nil {
		return nil, err
	}
	if shopID != nil {
		found, err := page.Loader[ent.Shop](s.shops.Read).One(ctx, by, *shopID)
		if err != nil {
			return nil, err
		}
		if found == nil {
			return nil, fault.Missing("input.shopId", "shop")
		}
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		row = nil
		once := idempotency.Key{UserID: by.UserID, Operation: "publishBlog", Client: key, Input: idempotency.Input{
			"shop": shopID, "title": draft.Title.Value, "content": draft.Content.Value,
			"images": draft.ImageURLs.Value, "rating": draft.Rating.Value,
		}}
		id, err := once.Once(ctx, tx.Tx, func() (int64, error) {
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

func (s *Service) insert(ctx context.Context, tx *outbox.Tx, authorID int64, shopID *int64, draft Change) (*ent.Blog, error) {
	tx.Drop(s.hot.Key())
	if stars := draft.Rating.Value; stars != nil {
		if err := s.vote(ctx, tx, *shopID, authorID, *stars); err != nil {
			return nil, err
		}
	}
	at, err := Tick(ctx, tx)
	if err != nil {
		return nil, err
	}
	create := tx.Ent().Blog.Create().SetAuthorID(authorID).SetNillableShopID(shopID).SetPublishedAt(at)
	draft.writeTo(create.Mutation())
	row, err := create.Save(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.saveImages(ctx, tx, nil, row); err != nil {
		return nil, err
	}
	return row, s.Published.Record(ctx, tx, Event{BlogID: row.ID, AuthorID: authorID, At: at})
}

// Update changes the actor's own blog.
func (s *Service) Update(ctx context.Context, by actor.Actor, id int64, change Change) (row *ent.Blog, err error) {
	if err := by.RequireActive(); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		before, err := s.lockWithAuthor(ctx, tx, id)
		if err != nil {
			return err
		}
		if before.AuthorID != by.UserID {
			return fault.New(fault.Forbidden, "only its author may edit a blog")
		}
		if err := change.check(before.ShopID != 0, s.words); err != nil || change == (Change{}) {
			row = before
			return err
		}
		if change.Rating.Set {
			if err := s.revote(ctx, tx, before, change.Rating.OrZero()); err != nil {
				return err
			}
		}
		at, err := Tick(ctx, tx)
		if err != nil {
			return err
		}
		update := tx.Ent().Blog.UpdateOneID(id).SetEditedAt(time.UnixMicro(at))
		change.writeTo(update.Mutation())
		if row, err = update.Save(ctx); err != nil {
			return err
		}
		if change.ImageURLs.Set {
			if err := s.saveImages(ctx, tx, before.ImageUrls, row); err != nil {
				return err
			}
		}
		return s.Edited.Record(ctx, tx, Event{BlogID: id, AuthorID: before.AuthorID, At: at})
	})
	return row, err
}

func (s *Service) lock(ctx context.Context, tx *outbox.Tx, id int64, path string) (*ent.Blog, error) {
	tx.Drop(s.blogs.Key(id))
	row, err := tx.Ent().Blog.Query().Where(entblog.ID(id), store.Locked).Only(ctx)
	if ent.IsNotFound(err) {
		return nil, fault.Missing(path, "blog")
	}
	return row, err
}
