package blog

import (
	"cmp"
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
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
	ShopID         input.Change[int64]
}

func (c Change) check(words *blockedwords.List) error {
	if stars := c.Rating.Value; stars != nil && (*stars < 1 || *stars > 5) {
		return input.Refuse("input.rating", "must be from 1 to 5")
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
	c.ShopID.Apply(row.SetShopID, row.ClearShopID)
	if c.ImageURLs.Set {
		row.SetHasImages(len(c.ImageURLs.OrZero()) > 0)
	}
}

// withCurrentShop refuses a shop that does not exist, and puts its heir in place of one that was merged.
func (s *Service) withCurrentShop(ctx context.Context, c Change) (Change, error) {
	if c.ShopID.Value == nil {
		return c, nil
	}
	current, err := s.shops.Current(ctx, *c.ShopID.Value, "input.shopId")
	if err == nil {
		c.ShopID = input.To(current.ID)
	}
	return c, err
}

// Publish adds a blog.
func (s *Service) Publish(ctx context.Context, by actor.Actor, draft Change, key *string) (row *ent.Blog, err error) {
	if err := cmp.Or(by.RequireActive(), draft.check(s.words)); err != nil {
		return nil, err
	}
	askedShop := draft.ShopID.Value
	if draft, err = s.withCurrentShop(ctx, draft); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		row = nil
		once := idempotency.Key{UserID: by.UserID, Operation: "publishBlog", Client: key, Input: idempotency.Input{
			"shop": askedShop, "title": draft.Title.Value, "content": draft.Content.Value,
			"images": draft.ImageURLs.Value, "rating": draft.Rating.Value,
		}}
		id, err := once.Once(ctx, tx.Tx, func() (int64, error) {
			if row, err = s.insert(ctx, tx, by.UserID, draft, time.Now()); err != nil {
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

// Backdate adds a trusted blog at an earlier time, or just after the latest change to any blog if that is later.
func (s *Service) Backdate(ctx context.Context, authorID int64, draft Change, at time.Time) (*ent.Blog, error) {
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.Blog, error) {
		return s.insert(ctx, tx, authorID, draft, at)
	})
}

func (s *Service) insert(ctx context.Context, tx *outbox.Tx, authorID int64, draft Change, now time.Time) (*ent.Blog, error) {
	tx.Drop(s.hot.top.Key(), s.trending.top.Key())
	if draft.Rating.Value != nil {
		if _, err := account.Lock(ctx, tx, authorID); err != nil {
			return nil, err
		}
	}
	if err := prepareRating(ctx, tx, &ent.Blog{}, draft); err != nil {
		return nil, err
	}
	at, err := tickAt(ctx, tx, now)
	if err != nil {
		return nil, err
	}
	create := tx.Ent().Blog.Create().SetAuthorID(authorID).SetPublishedAt(at)
	draft.writeTo(create.Mutation())
	row, err := create.Save(ctx)
	if err != nil {
		return nil, err
	}
	if err := s.finishRating(ctx, tx, &ent.Blog{}, row); err != nil {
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
	if change, err = s.withCurrentShop(ctx, change); err != nil {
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
		if err := change.check(s.words); err != nil || change == (Change{}) {
			row = before
			return err
		}
		if err := prepareRating(ctx, tx, before, change); err != nil {
			return err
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
		if err := s.finishRating(ctx, tx, before, row); err != nil {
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
