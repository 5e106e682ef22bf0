// Package blog is blogs, their lists and their comments.
package blog

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	entcomment "github.com/tandian/tandian/ent/comment"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/rating"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/visibility"
)

// Service is the feature.
type Service struct {
	// Published, Edited and Deleted are recorded while the clock is locked, so
	// their inline consumers must be quick.
	Published, Edited, Deleted *event.Kind[Event]
	// Deleting is recorded earlier, with only the blog and its author locked, for what must go with the blog.
	Deleting                  *event.Kind[Event]
	Commented, CommentDeleted *event.Kind[CommentEvent]
	// Reviewed is recorded when a blog first rates a shop.
	Reviewed *event.Kind[Review]
	// Moved is recorded with the IDs of locked blogs that a merge has given to another shop.
	Moved *event.Kind[int64]

	db         *store.DB
	writer     *outbox.Writer
	accounts   *account.Service
	shops      *shop.Service
	ratings    *rating.Service
	images     *media.Column
	visibility *visibility.Service
	words      *blockedwords.List

	blogs         *cache.Cache[ent.Blog]
	hot, trending ranking
	comments      *batch.Loader[int64, *ent.Comment]

	byAuthor, byShop, mostLikedByShop *page.Table
	commentsByBlog, commentsByAuthor  *page.Table
}

// Event is a change to a blog.
type Event struct {
	BlogID, AuthorID int64
	// At is the change's time on the clock.
	At int64
	// ModeratorID is who deleted someone else's blog, or 0. ActID is the record of that.
	ModeratorID, ActID int64
}

// Review is a rated blog.
type Review struct{ BlogID, AuthorID, ShopID int64 }

// New returns the feature.
func New(on feature.Platform, accounts *account.Service, shops *shop.Service, ratings *rating.Service, media *media.Service,
	visibility *visibility.Service, words *blockedwords.List,
) *Service {
	s := &Service{
		Published: event.NewKind[Event](on.Events), Edited: event.NewKind[Event](on.Events), Deleted: event.NewKind[Event](on.Events),
		Deleting:  event.NewKind[Event](on.Events),
		Commented: event.NewKind[CommentEvent](on.Events), CommentDeleted: event.NewKind[CommentEvent](on.Events),
		Reviewed: event.NewKind[Review](on.Events), Moved: event.NewKind[int64](on.Events),
		db: on.DB, writer: on.Writer, accounts: accounts, shops: shops, ratings: ratings, visibility: visibility, words: words,
	}
	s.images = media.Declare(s.imageColumn())
	s.blogs = cache.New(on.Caches, cache.Spec[ent.Blog]{Name: "blog", Load: s.loadBlogs})
	s.hot, s.trending = newRanking(on.Caches, "hot", s.mostLiked), newRanking(on.Caches, "trending", s.mostTrending)
	s.comments = batch.NewLoader(s.loadComments)

	table := func(name, owner, key string, oldestFirst bool) *page.Table {
		return page.NewTable(on.DB, page.Spec{
			Table: name, Owner: owner, Key: key, ID: "id", Person: "t.author_id", OldestFirst: oldestFirst,
		})
	}
	s.byAuthor = table(entblog.Table, entblog.FieldAuthorID, entblog.FieldPublishedAt, false)
	s.byShop = table(entblog.Table, entblog.FieldShopID, entblog.FieldPublishedAt, false)
	s.mostLikedByShop = table(entblog.Table, entblog.FieldShopID, entblog.FieldLikeCount, false)
	s.commentsByBlog = table(entcomment.Table, entcomment.FieldBlogID, entcomment.FieldCreatedAt, true)
	s.commentsByAuthor = table(entcomment.Table, entcomment.FieldAuthorID, entcomment.FieldCreatedAt, false)
	return s
}

// Hooks audit the votes and comment counts, erase a deleted account's blogs and comments, and move a merged shop's.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Audit: s.audit,
		People: []feature.PersonColumn{
			{Name: "blogs.author_id", Erase: s.eraseBlogs, Export: feature.Export{
				File: "blogs", Order: "score, id",
				Fields: "id AS blog, shop_id AS shop, title, content, rating, image_urls AS photos, score AS published_at, edited_at, like_count",
			}},
			{Name: "comments.author_id", Erase: s.eraseComments, Export: feature.Export{
				File: "comments", Fields: "id AS comment, blog_id AS blog, content, created_at", Order: "created_at, id",
			}},
		},
		Shops: []feature.ShopColumn{{Name: "blogs.shop_id", Move: s.moveBlogs}},
	}
}

func (s *Service) loadBlogs(ctx context.Context, ids []int64) (map[int64]*ent.Blog, error) {
	rows, err := s.db.Ent().Blog.Query().Where(store.In(entblog.FieldID, ids)).All(ctx)
	return lo.KeyBy(rows, func(row *ent.Blog) int64 { return row.ID }), err
}

// Read returns a blog for each ID, or nil if it is gone or hidden from the viewer.
func (s *Service) Read(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Blog, error) {
	return visibility.Filtered(s.visibility, s.blogs.GetMany, authorOf)(ctx, by, ids)
}

// ReadFresh is Read from SQL, for a change whose writer may not have dropped the cached copy yet.
func (s *Service) ReadFresh(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Blog, error) {
	return visibility.Filtered(s.visibility, s.blogs.Fresh, authorOf)(ctx, by, ids)
}

// Named loads the blogs of comments that the viewer may see. Comment.blog is never null, so one that is hidden comes
// as an empty blog whose ID names nothing.
func (s *Service) Named(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Blog, error) {
	rows, err := s.blogs.GetMany(ctx, ids)
	if err != nil {
		return nil, err
	}
	hidden, err := s.visibility.Hidden(ctx, by)
	if err != nil {
		return nil, err
	}
	for i, row := range rows {
		if row != nil && hidden(row.AuthorID) {
			rows[i] = &ent.Blog{AuthorID: row.AuthorID, PublishedAt: row.PublishedAt}
		}
	}
	return rows, nil
}

func authorOf(row *ent.Blog) int64 { return row.AuthorID }

// Invalidate is for a transaction that changes these blogs' rows.
func (s *Service) Invalidate(tx *outbox.Tx, ids ...int64) { tx.Drop(s.blogs.Keys(ids)...) }

// audit compares the votes and the comment counts with the rows.
func (s *Service) audit(ctx context.Context, report *audit.Report) error {
	if err := s.auditVotes(ctx, report); err != nil {
		return err
	}
	return report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: entblog.Table, Column: entblog.FieldCommentCount, Changed: s.Invalidate,
		Totals: `SELECT blog_id AS owner, count(*) AS total FROM comments GROUP BY blog_id`,
	})
}
