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
	"github.com/tandian/tandian/internal/export"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/request"
	"github.com/tandian/tandian/internal/review"
	"github.com/tandian/tandian/internal/sale"
	"github.com/tandian/tandian/internal/staff"
	"github.com/tandian/tandian/internal/voucher"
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
		n := notice{address: to, kind: OrderChanged, detail: string(e.Status), orderID: e.Key, voucherID: e.Voucher, recurredAt: e.TakenAt}
		return n, e.By != e.Buyer
	})
	consume(s, on.Exports.Ready, "notify of exports", func(e export.Event) (notice, bool) {
		return notice{address: addressTo(e.UserID, "export", e.ExportID), kind: ExportReady}, true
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

// removal says what kind of thing was removed, as the API names it. Its owner is never told by whom.
func removal(userID int64, content string, id, actID int64) notice {
	return notice{address: addressTo(userID, "removed "+content, id), kind: ContentRemoved, detail: content, actID: actID}
}

func (s *Service) consumeRemovals(on Features) {
	consume(s, on.Blogs.Deleted, "notify of removed blogs", func(e blog.Event) (notice, bool) {
		return removal(e.AuthorID, "BLOG", e.BlogID, e.ActID), e.ModeratorID != 0
	})
	consume(s, on.Blogs.CommentDeleted, "notify of removed comments", func(e blog.CommentEvent) (notice, bool) {
		return removal(e.AuthorID, "COMMENT", e.CommentID, e.ActID), e.ModeratorID != 0
	})
	consume(s, on.Reviews.ReplyRemoved, "notify of removed replies", func(e review.ReplyEvent) (notice, bool) {
		return removal(e.UserID, "REPLY", e.ReplyID, e.ActID), true
	})
	consume(s, on.Accounts.ProfileReset, "notify of reset profiles", func(e account.Event) (notice, bool) {
		return removal(e.UserID, "PROFILE", e.ActID, e.ActID), e.ModeratorID != e.UserID
	})
	consume(s, on.Moderation.Suspended, "notify of suspensions", func(e account.Event) (notice, bool) {
		return notice{address: addressTo(e.UserID, "suspended", e.ActID), kind: Suspended, actID: e.ActID}, true
	})
	tellManagers(s, on.Staff, on.Vouchers.Removed, "notify of removed vouchers",
		func(e voucher.Removal) int64 { return e.ShopID },
		func(e voucher.Removal, managerID int64) notice {
			n := removal(managerID, "VOUCHER", e.VoucherID, e.ActID)
			n.voucherID = e.VoucherID
			return n
		})
}

func (s *Service) consumeShopNews(on Features) {
	// One person's many blogs about a shop are told once.
	tellManagers(s, on.Staff, on.Blogs.Reviewed, "notify of reviews",
		func(e blog.Review) int64 { return e.ShopID },
		func(e blog.Review, managerID int64) notice {
			to := addressTo(managerID, fmt.Sprint("review by ", e.AuthorID), e.ShopID)
			return notice{address: to, kind: ShopReviewed, actorID: e.AuthorID, blogID: e.BlogID}
		})
	// The notice has no actor, since the reply is the shop's.
	consume(s, on.Reviews.Replied, "notify of replies", func(e review.ReplyEvent) (notice, bool) {
		return notice{address: addressTo(e.UserID, "shop reply", e.BlogID), kind: ShopReplied, blogID: e.BlogID}, true
	})
	consume(s, on.Requests.Resolved, "notify of requests", func(e request.Event) (notice, bool) {
		return notice{address: addressTo(e.AuthorID, "request", e.RequestID), kind: RequestResolved, requestID: e.RequestID, actID: e.ActID}, true
	})
}

// tellManagers delivers a notice to each manager of the shop that an event is about.
func tellManagers[T any](s *Service, employment *staff.Service, kind *event.Kind[T], name string, shopOf func(T) int64,
	describe func(item T, managerID int64) notice,
) {
	kind.InBatches(event.Options{Name: name}, func(ctx context.Context, items []T) error {
		managers, err := employment.Managers(ctx, slice.Map(items, shopOf))
		if err != nil {
			return fmt.Errorf("finding shops' managers: %w", err)
		}
		return s.deliver(ctx, lo.FlatMap(items, func(item T, _ int) []notice {
			return slice.Map(managers[shopOf(item)], func(managerID int64) notice { return describe(item, managerID) })
		}))
	})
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
