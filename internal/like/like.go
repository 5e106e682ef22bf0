// Package like is who likes which blog. Redis holds a bounded part of it for
// each blog and each user, and SQL answers beyond that.
package like

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	defaultEarliest = 5
	maxEarliest     = 20
	maxRecent       = 500
)

// Service is the feature.
type Service struct {
	// Likers lists a blog's likers, and Liked a user's liked blogs, newest first.
	Likers, Liked *page.List

	db       *store.DB
	writer   *outbox.Writer
	blogs    *cache.Cache[ent.Blog]
	earliest *cache.Cache[[]int64]
	// recent is the newest blogs that a user likes. One more than maxRecent
	// means that there may be older ones.
	recent *cache.Cache[[]int64]
	pairs  *batch.Loader[pair, bool]
	clicks *batch.Batcher[click, Outcome]
}

type pair struct {
	User int64 `sql:"user_id"`
	Blog int64 `sql:"blog_id"`
}

// New returns the feature.
func New(db *store.DB, writer *outbox.Writer, caches *cache.Group, blogs *cache.Cache[ent.Blog]) *Service {
	s := &Service{db: db, writer: writer, blogs: blogs}
	likers := page.Spec{Kind: page.Likers, Table: "likes", Owner: "blog_id", Key: "liked_at", ID: "user_id"}
	s.Likers = page.NewList(db, likers)
	s.Liked = page.NewList(db, page.Spec{Kind: page.LikedBlogs, Table: "likes", Owner: "user_id", Key: "liked_at", ID: "blog_id"})
	likers.OldestFirst = true
	s.earliest = cache.New(caches, cache.Spec[[]int64]{Name: "likers", Load: firstOf(page.NewList(db, likers), maxEarliest)})
	byBlog := page.NewList(db, page.Spec{Table: "likes", Owner: "user_id", Key: "blog_id", ID: "blog_id"})
	// It lags only by deleted blogs, which nobody can ask about.
	s.recent = cache.New(caches, cache.Spec[[]int64]{Name: "liked", Lags: true, Load: firstOf(byBlog, maxRecent+1)})
	s.pairs = batch.NewLoader(func(ctx context.Context, pairs []pair) (map[pair]bool, error) { return existing(ctx, db, pairs) })
	s.clicks = batch.New(batch.Limits{Workers: 1, Size: 500}, s.apply)
	return s
}

func firstOf(list *page.List, count int) func(context.Context, []int64) (map[int64]*[]int64, error) {
	return func(ctx context.Context, owners []int64) (map[int64]*[]int64, error) {
		places, err := list.Places(ctx, owners, page.Window{Size: count - 1})
		lists := make(map[int64]*[]int64, len(owners))
		for _, owner := range owners {
			lists[owner] = new(page.Page{Places: places[owner]}.IDs())
		}
		return lists, err
	}
}

func existing(ctx context.Context, from store.Querier, pairs []pair) (map[pair]bool, error) {
	users, blogs := columns(pairs)
	rows, err := store.Select[pair](ctx, from, `
		SELECT user_id, blog_id FROM unnest($1::bigint[], $2::bigint[]) AS asked(u, b) CROSS JOIN likes WHERE user_id = u AND blog_id = b`,
		users, blogs)
	return lo.Associate(rows, func(p pair) (pair, bool) { return p, true }), err
}

func columns(pairs []pair) (users, blogs []int64) {
	return slice.Map(pairs, func(p pair) int64 { return p.User }), slice.Map(pairs, func(p pair) int64 { return p.Blog })
}

// AreLiked reports which of the blogs the actor likes.
func (s *Service) AreLiked(ctx context.Context, by actor.Actor, blogIDs []int64) ([]bool, error) {
	if by.IsGuest() {
		return make([]bool, len(blogIDs)), nil
	}
	recent, err := s.recent.Get(ctx, by.UserID)
	if err != nil {
		return nil, err
	}
	if len(*recent) > maxRecent && slices.Min(blogIDs) < (*recent)[maxRecent] {
		return s.pairs.Load(ctx, slice.Map(blogIDs, func(id int64) pair { return pair{by.UserID, id} }))
	}
	return slice.Map(blogIDs, func(id int64) bool { return slices.Contains(*recent, id) }), nil
}

// Earliest returns the first likers of each blog, earliest first.
func (s *Service) Earliest(ctx context.Context, blogIDs []int64, wanted *int) ([][]int64, error) {
	first := *cmp.Or(wanted, new(defaultEarliest))
	if first < 0 || first > page.MaxSize {
		return nil, fault.New(fault.BadUserInput, "first must be from 0 to %d, not %d", page.MaxSize, first)
	}
	lists, err := s.earliest.GetMany(ctx, blogIDs)
	if err != nil {
		return nil, err
	}
	return slice.Map(lists, func(list *[]int64) []int64 { return (*list)[:min(first, len(*list))] }), nil
}

// Forget deletes the likes of a locked blog that tx goes on to delete.
func (s *Service) Forget(ctx context.Context, tx *outbox.Tx, blogID int64) error {
	tx.Drop(s.earliest.Key(blogID))
	_, err := tx.Exec(ctx, `DELETE FROM likes WHERE blog_id = $1`, blogID)
	return err
}

// Audit compares the counts on blogs with the rows, on top of any imported baseline.
func (s *Service) Audit(ctx context.Context, report *audit.Report) error {
	return report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: "blogs", Column: "like_count", Key: s.blogs.Key, Truth: `base_like_count + (SELECT count(*) FROM likes WHERE blog_id = t.id)`,
	})
}
