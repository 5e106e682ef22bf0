package notification

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	entcomment "github.com/tandian/tandian/ent/comment"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/sale"
)

// consume delivers a notice for each event that describe accepts.
func consume[T any](s *Service, kind *event.Kind[T], name string, describe func(T) (notice, bool)) {
	kind.InBatches(event.Options{Name: name}, func(ctx context.Context, items []T) error {
		return s.deliver(ctx, lo.FilterMap(items, func(item T, _ int) (notice, bool) { return describe(item) }))
	})
}

func (s *Service) consumeActs(on Features) {
	consume(s, on.Likes.Liked, "notify of likes", func(e like.Event) (notice, bool) {
		to := addressTo(e.AuthorID, "likes", e.BlogID)
		return notice{address: to, kind: Liked, actorID: e.LikerID, blogID: e.BlogID}, true
	})
	consume(s, on.Follows.Followed, "notify of follows", func(e follow.Pair) (notice, bool) {
		return notice{address: addressTo(e.Followee, "follows", 0), kind: Followed, actorID: e.Follower}, true
	})
	// The notice has no actor, since a buyer is not shown who took an order's step.
	consume(s, on.Orders.Changed, "notify of orders", func(e order.Event) (notice, bool) {
		to := addressTo(e.Buyer, "order "+string(e.Status), e.Key)
		n := notice{address: to, kind: OrderChanged, detail: string(e.Status), orderID: e.Key, voucherID: e.Voucher}
		return n, e.By != e.Buyer
	})
	on.Blogs.Commented.InBatches(event.Options{Name: "notify of comments"}, s.deliverComments)
}

// deliverComments tells the blog's author and the person replied to. Someone who is both gets the reply alone.
func (s *Service) deliverComments(ctx context.Context, events []blog.CommentEvent) error {
	ids := slice.Map(events, func(e blog.CommentEvent) int64 { return e.CommentID })
	comments, err := s.db.Ent().Comment.Query().Where(store.In(entcomment.FieldID, ids)).Order(entcomment.ByID()).
		WithBlog(func(blogs *ent.BlogQuery) { blogs.Select(entblog.FieldAuthorID) }).
		WithReplyTo(func(parents *ent.CommentQuery) { parents.Select(entcomment.FieldAuthorID) }).All(ctx)
	if err != nil {
		return fmt.Errorf("loading new comments: %w", err)
	}
	var notices []notice
	for _, comment := range comments {
		if comment.Edges.Blog == nil {
			continue // It was deleted between the statements.
		}
		authorID, parent := comment.Edges.Blog.AuthorID, comment.Edges.ReplyTo
		tell := func(userID int64, kind Kind) {
			notices = append(notices, notice{
				address: addressTo(userID, "comment", comment.ID), kind: kind, actorID: comment.AuthorID,
				blogID: comment.BlogID, blogAuthorID: authorID, commentID: comment.ID,
			})
		}
		if parent != nil {
			tell(parent.AuthorID, Replied)
		}
		if parent == nil || parent.AuthorID != authorID {
			tell(authorID, Commented)
		}
	}
	return s.deliver(ctx, notices)
}

// removal says what kind of thing was removed, as the API names it. It keeps nothing that leads to the moderator.
func removal(userID int64, content string, id int64) notice {
	return notice{address: addressTo(userID, "removed "+content, id), kind: ContentRemoved, detail: content}
}

func (s *Service) consumeRemovals(on Features) {
	consume(s, on.Blogs.Deleted, "notify of removed blogs", func(e blog.Event) (notice, bool) {
		return removal(e.AuthorID, "BLOG", e.BlogID), e.ModeratorID != 0
	})
	consume(s, on.Blogs.CommentDeleted, "notify of removed comments", func(e blog.CommentEvent) (notice, bool) {
		return removal(e.AuthorID, "COMMENT", e.CommentID), e.ModeratorID != 0
	})
	on.Accounts.ProfileReset.OneByOne(event.Options{Name: "notify of reset profiles"}, s.deliverReset)
}

func (s *Service) deliverReset(ctx context.Context, reset event.Occurrence[account.Event]) error {
	if reset.Item.ModeratorID == reset.Item.UserID {
		return nil
	}
	n := removal(reset.Item.UserID, "PROFILE", 0)
	n.recurredAt = reset.At.UnixMicro()
	return s.deliver(ctx, []notice{n})
}

func (s *Service) tellWatchers(ctx context.Context, tx *outbox.Tx, announcements []sale.Announcement) error {
	var notices []notice
	for _, a := range announcements {
		for _, userID := range a.Watchers {
			to := addressTo(userID, string(a.Kind), a.VoucherID)
			notices = append(notices, notice{address: to, kind: Kind(a.Kind), voucherID: a.VoucherID, recurredAt: a.At})
		}
	}
	return s.deliverIn(ctx, tx, notices)
}
