package review

import (
	"cmp"
	"context"
	"fmt"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	entshopreply "github.com/tandian/tandian/ent/shopreply"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

// ReplyEvent names a reply by its blog. UserID is who is to hear of it, and ActID the record of any removal.
type ReplyEvent struct{ ReplyID, BlogID, UserID, ActID int64 }

// Reply sets the shop's answer to a blog about it, or with nil removes it. It returns the blog.
func (s *Service) Reply(ctx context.Context, by actor.Actor, blogID int64, content *string) (*ent.Blog, error) {
	if err := by.RequireUser(); err != nil {
		return nil, err
	}
	answered, err := page.Loader[ent.Blog](s.blogs.Read).One(ctx, actor.Actor{}, blogID)
	if err != nil {
		return nil, err
	}
	if answered == nil {
		return nil, fault.Missing("blogId", "blog")
	}
	if err := s.staff.RequireActive(ctx, by, staff.Manager, actor.RunShops, answered.ShopID); err != nil {
		return nil, err
	}
	if answered.ShopID == 0 {
		return nil, input.Refuse("blogId", "names a blog that is about no shop")
	}
	if content != nil {
		if err := cmp.Or(input.Multiline("content", *content, blog.MaxComment), s.words.Check("content", content)); err != nil {
			return nil, err
		}
	}
	return answered, s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		// The lock keeps the blog from leaving the shop meanwhile.
		still, err := tx.Ent().Blog.Query().Where(entblog.ID(blogID), entblog.ShopID(answered.ShopID), store.Locked).IDs(ctx)
		if err != nil {
			return err
		}
		if len(still) == 0 {
			return fault.Missing("blogId", "blog")
		}
		if err := s.saveReply(ctx, tx, by.UserID, answered, content); err != nil {
			return err
		}
		return staff.RecordOutsider(ctx, tx, by, staff.Manager, answered.ShopID, acts.Act{Action: acts.ShopReplied, Kind: ident.Blog, ID: blogID})
	})
}

func (s *Service) saveReply(ctx context.Context, tx *outbox.Tx, authorID int64, answered *ent.Blog, content *string) error {
	ofBlog, ofShop := entshopreply.BlogID(answered.ID), entshopreply.ShopID(answered.ShopID)
	// A new reply takes the place of one from a shop that the blog has left.
	_, err := tx.Ent().ShopReply.Delete().Where(ofBlog, lo.Ternary(content == nil, ofShop, entshopreply.Not(ofShop))).Exec(ctx)
	if err != nil || content == nil {
		return err
	}
	now := time.Now().Truncate(time.Microsecond)
	earlier, err := store.Found(tx.Ent().ShopReply.Query().Where(ofBlog).Only(ctx))
	switch {
	case err != nil, earlier != nil && earlier.Content == *content:
		return err
	case earlier != nil:
		return earlier.Update().SetAuthorID(authorID).SetContent(*content).SetEditedAt(now).Exec(ctx)
	}
	row, err := tx.Ent().ShopReply.Create().SetBlogID(answered.ID).SetShopID(answered.ShopID).
		SetAuthorID(authorID).SetContent(*content).SetCreatedAt(now).Save(ctx)
	if err != nil {
		return fmt.Errorf("storing a shop's reply: %w", err)
	}
	return s.Replied.Record(ctx, tx, ReplyEvent{ReplyID: row.ID, BlogID: answered.ID, UserID: answered.AuthorID})
}

// shownReplies leaves out those whose blogs have moved to another shop. They are kept, since the author could
// otherwise be rid of one by moving the blog away and back.
func (s *Service) shownReplies() *ent.ShopReplyQuery {
	return s.db.Ent().ShopReply.Query().Where(func(q *entsql.Selector) {
		q.Where(entsql.ExprP(`shop_id = (SELECT b.shop_id FROM blogs b WHERE b.id = blog_id)`))
	})
}

// RemoveReply is a moderator's way to delete a reply.
func (s *Service) RemoveReply(ctx context.Context, tx *outbox.Tx, by actor.Actor, id int64, reason *string) error {
	rows, err := store.Select[*ent.ShopReply](ctx, tx, `DELETE FROM shop_replies WHERE id = $1 RETURNING blog_id, author_id, content`, id)
	if err != nil || len(rows) == 0 {
		return err
	}
	actID, err := acts.RecordForTelling(ctx, tx, by, acts.Act{
		Action: acts.ReplyDeleted, Kind: ident.ShopReply, ID: id, PersonID: rows[0].AuthorID, Reason: reason, Removed: rows[0].Content,
	})
	if err != nil {
		return err
	}
	return s.ReplyRemoved.Record(ctx, tx, ReplyEvent{ReplyID: id, BlogID: rows[0].BlogID, UserID: rows[0].AuthorID, ActID: actID})
}

// RepliesTo returns the reply, or nil, to each of some blogs that the viewer may see.
func (s *Service) RepliesTo(ctx context.Context, blogIDs []int64) ([]*ent.ShopReply, error) {
	rows, err := s.shownReplies().Where(store.In(entshopreply.FieldBlogID, blogIDs)).All(ctx)
	return slice.InOrder(blogIDs, rows, func(row *ent.ShopReply) int64 { return row.BlogID }), err
}

// ReadReplies returns a reply for each ID, or nil if it is gone or its blog is hidden from the viewer.
func (s *Service) ReadReplies(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.ShopReply, error) {
	rows, err := s.shownReplies().Where(store.In(entshopreply.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading shops' replies: %w", err)
	}
	blogs, err := s.blogs.Read(ctx, by, slice.Map(rows, func(row *ent.ShopReply) int64 { return row.BlogID }))
	if err != nil {
		return nil, err
	}
	shown := lo.Filter(rows, func(_ *ent.ShopReply, i int) bool { return blogs[i] != nil })
	return slice.InOrder(ids, shown, func(row *ent.ShopReply) int64 { return row.ID }), nil
}
