// Package blog is blogs, their lists and their comments.
package blog

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/feed"
	"github.com/tandian/tandian/internal/like"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

// Service is the feature.
type Service struct {
	// Blogs reads blogs by ID, and Comments comments.
	Blogs    *cache.Cache[ent.Blog]
	Comments *batch.Loader[int64, *ent.Comment]
	// ByAuthor and ByShop list blogs, newest first; Threads lists a blog's comments, oldest first.
	ByAuthor, ByShop, Threads *page.List

	db     *store.DB
	writer *outbox.Writer
	shops  *shop.Service
	likes  *like.Service
	feed   *feed.Service
	hot    *cache.Cache[[][2]int64]
}

// NewCache returns the cache of blogs, which likes and the feed share.
func NewCache(db *store.DB, caches *cache.Group) *cache.Cache[ent.Blog] {
	return cache.New(caches, cache.Spec[ent.Blog]{Name: "blog", Load: func(ctx context.Context, ids []int64) (map[int64]*ent.Blog, error) {
		rows, err := db.Ent().Blog.Query().Where(store.In(entblog.FieldID, ids)).All(ctx)
		return lo.KeyBy(rows, func(row *ent.Blog) int64 { return row.ID }), err
	}})
}

// New returns the feature.
func New(db *store.DB, writer *outbox.Writer, caches *cache.Group, blogs *cache.Cache[ent.Blog],
	shops *shop.Service, likes *like.Service, feed *feed.Service,
) *Service {
	s := &Service{Blogs: blogs, db: db, writer: writer, shops: shops, likes: likes, feed: feed}
	s.Comments = batch.NewLoader(s.loadComments)
	s.ByAuthor = page.NewList(db, page.Spec{Kind: page.Blogs, Table: "blogs", Owner: "author_id", Key: "score", ID: "id"})
	s.ByShop = page.NewList(db, page.Spec{Kind: page.Blogs, Table: "blogs", Owner: "shop_id", Key: "score", ID: "id"})
	s.Threads = page.NewList(db, page.Spec{Kind: page.Comments, Table: "comments", Owner: "blog_id", Key: "created_at", ID: "id", OldestFirst: true})
	s.hot = cache.New(caches, cache.Spec[[][2]int64]{Name: "hot", TTL: 1500 * time.Millisecond, Lags: true, Load: cache.Single(s.loadHot)})
	return s
}

// Audit compares the comment counts with the rows.
func (s *Service) Audit(ctx context.Context, report *audit.Report) error {
	return report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: "blogs", Column: "comment_count", Key: s.Blogs.Key, Truth: `(SELECT count(*) FROM comments WHERE blog_id = t.id)`,
	})
}
