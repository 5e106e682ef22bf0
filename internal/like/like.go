// Package like is who likes which blog. Redis holds a bounded part of it for
// each blog and each user, and SQL answers beyond that.
package like

import (
	"context"

	"github.com/samber/lo"

	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
)

const (
	maxEarliest = 20
	// cachedEarliest has room for the extra item that every page selects.
	cachedEarliest = maxEarliest + 1
	maxRecent      = 500
	clickBatch     = 500
)

// Service is the feature.
type Service struct {
	// Liked is recorded for each new like, also one that was taken back before.
	Liked *event.Kind[Event]

	db         *store.DB
	writer     *outbox.Writer
	blogs      *blog.Service
	visibility *visibility.Service

	likers, firstLikers, likedBlogs *page.Table
	// earliest is the first people to like a blog.
	earliest *cache.Cache[page.Packed]
	// recent is the newest blogs that a user likes. One more than maxRecent
	// means that there may be older ones.
	recent *cache.Cache[[]int64]
	pairs  *batch.Loader[pair, bool]
	clicks *batch.RowBatcher[click, Outcome]
}

// Event is a new like.
type Event struct{ BlogID, AuthorID, LikerID int64 }

// pair is a like that may exist.
type pair struct {
	User int64 `sql:"user_id"`
	Blog int64 `sql:"blog_id"`
}

// New returns the feature.
func New(on feature.Platform, blogs *blog.Service, visibility *visibility.Service) *Service {
	s := &Service{
		Liked: event.NewKind[Event](on.Events), db: on.DB, writer: on.Writer, blogs: blogs, visibility: visibility,
	}
	likers := page.Spec{Table: "likes", Owner: "blog_id", Key: "liked_at", ID: "user_id", Person: "t.user_id"}
	s.likers = page.NewTable(on.DB, likers)
	likers.OldestFirst = true
	s.firstLikers = page.NewTable(on.DB, likers)
	s.likedBlogs = page.NewTable(on.DB, page.Spec{
		Table: "likes", Owner: "user_id", Key: "liked_at", ID: "blog_id",
		Person: "(SELECT author_id FROM blogs WHERE blogs.id = t.blog_id)",
	})
	newestLiked := page.NewTable(on.DB, page.Spec{Table: "likes", Owner: "user_id", Key: "blog_id", ID: "blog_id"})

	s.earliest = cache.New(on.Caches, cache.Spec[page.Packed]{Name: "likers", Load: firstOf(s.firstLikers, cachedEarliest, page.Pack)})
	// It differs from SQL only by deleted blogs, which nobody can ask about.
	s.recent = cache.New(on.Caches, cache.Spec[[]int64]{
		Name: "liked", SkipAudit: true, Load: firstOf(newestLiked, maxRecent+1, page.IDs),
	})
	s.pairs = batch.NewLoader(func(ctx context.Context, pairs []pair) (map[pair]bool, error) { return existing(ctx, on.DB, pairs) })
	s.clicks = batch.NewRowBatcher(clickBatch, s.apply)

	blogs.Deleting.Inline(s.deleteLikes)
	return s
}

// Hooks audit the like counts, and take back a deleted account's likes.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{Audit: s.audit, People: []feature.PersonColumn{{
		Name: "likes.user_id", Erase: s.erase,
		Export: feature.Export{File: "likes", Fields: "blog_id AS blog, liked_at", Order: "liked_at, blog_id"},
	}}}
}

// firstOf loads the start of each owner's list.
func firstOf[V any](table *page.Table, count int, keep func([]page.Place) V,
) func(context.Context, []int64) (map[int64]*V, error) {
	return func(ctx context.Context, owners []int64) (map[int64]*V, error) {
		places, err := table.Select(ctx, slice.Map(owners, func(id int64) page.Start { return page.Start{Owner: id} }), count)
		lists := make(map[int64]*V, len(owners))
		for i, list := range places {
			lists[owners[i]] = new(keep(list))
		}
		return lists, err
	}
}

// existing returns those of the likes that exist. ent cannot join to a list of pairs.
func existing(ctx context.Context, from store.Querier, pairs []pair) (map[pair]bool, error) {
	users, blogs := columns(pairs)
	rows, err := store.Select[pair](ctx, from, `
		SELECT user_id, blog_id FROM unnest($1::bigint[], $2::bigint[]) AS asked(u, b)
		CROSS JOIN likes WHERE user_id = u AND blog_id = b`, users, blogs)
	return lo.Associate(rows, func(p pair) (pair, bool) { return p, true }), err
}

func columns(pairs []pair) (users, blogs []int64) {
	return slice.Map(pairs, func(p pair) int64 { return p.User }), slice.Map(pairs, func(p pair) int64 { return p.Blog })
}

// audit compares the counts on blogs with the rows, on top of any imported baseline.
func (s *Service) audit(ctx context.Context, report *audit.Report) error {
	return report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: entblog.Table, Column: entblog.FieldLikeCount, Base: entblog.FieldBaseLikeCount, Changed: s.blogs.Invalidate,
		Totals: `SELECT blog_id AS owner, count(*) AS total FROM likes GROUP BY blog_id`,
	})
}
