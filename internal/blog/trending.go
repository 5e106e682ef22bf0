package blog

import (
	"context"
	"fmt"
	"math"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

var trendingCursors = page.NewKind(52)

// trend is a blog's time of publication, put forward by three days for each doubling of its likes. That gives the same
// order as likes that halve in worth every three days, but only likes change it. So no job ages the rows, and a
// blog that a reader has passed comes again only if it loses one. The index blog_trend has this very expression.
const trend = `(score + 1000000 * floor(373946 * ln(like_count + 1)))`

// pastCursor takes a place as $1 and $2.
const pastCursor = trend + ` <= $1::float8 AND (` + trend + ` < $1::float8 OR b.id < $2)`

const nextTrending = `SELECT ` + trend + ` AS trend, id, author_id, shop_id FROM blogs b WHERE ` + pastCursor +
	` ORDER BY ` + trend + ` DESC, id DESC LIMIT $3`

// Trending returns a page of the blogs that are best liked for their age. With near, they are about shops in a circle.
func (s *Service) Trending(ctx context.Context, by actor.Actor, near *geo.Location, meters *int, request page.Request) (Page, error) {
	radius, err := geo.Radius("", near, meters)
	if err != nil {
		return Page{}, err
	}
	next := s.trending.next
	if near != nil {
		next = func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
			return s.trendingNear(store.Unprepared(ctx), *near, radius, after, limit)
		}
	}
	return s.list(trendingCursors, page.Whole(next)).Page(ctx, by, 0, request)
}

func (s *Service) mostTrending(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
	return s.selectTrending(ctx, `SELECT trend, id, author_id FROM (`+nextTrending+`) b ORDER BY trend DESC, id DESC`, after, limit)
}

var (
	inCircle = geo.MetersSQL("$4", "$5") + ` <= $6::float8`
	// fromTheTop looks at the next $3 blogs, and fromTheShops at every blog in a box.
	fromTheTop = `SELECT trend, id, author_id FROM (` + nextTrending + `) b
		WHERE (SELECT ` + inCircle + ` FROM shops s WHERE s.id = b.shop_id) ORDER BY trend DESC, id DESC LIMIT $7`
	fromTheShops = `WITH around AS MATERIALIZED (
			SELECT id AS shop FROM shops s WHERE strip BETWEEN $7 AND $8 AND longitude BETWEEN $9 AND $10 AND ` + inCircle + `),
		theirs AS MATERIALIZED (SELECT id, score, like_count FROM around CROSS JOIN blogs WHERE shop_id = shop),
		best AS (SELECT ` + trend + ` AS trend, id FROM theirs b WHERE ` + pastCursor + ` ORDER BY trend DESC, id DESC LIMIT $3)
		SELECT trend, id, (SELECT author_id FROM blogs WHERE id = best.id) AS author_id FROM best ORDER BY trend DESC, id DESC`
)

// trendingNear first goes down the ranking, which soon fills a page in a busy part of town. If a glance finds nothing,
// or a longer look too little, the circle has few blogs, and they are all sorted.
func (s *Service) trendingNear(ctx context.Context, near geo.Location, radius float64, after *page.Place, limit int) ([]page.Place, error) {
	const mostBlogs = 15_000
	for _, blogsForEachMatch := range []int{15, 150} {
		places, err := s.selectTrending(ctx, fromTheTop, after, min(limit*blogsForEachMatch, mostBlogs), near.Latitude, near.Longitude, radius, limit)
		if err != nil || len(places) == limit {
			return places, err
		}
		if len(places) < 2 {
			break
		}
	}
	box := near.BoxAround(radius)
	return s.selectTrending(store.Searching(ctx), fromTheShops, after, limit,
		near.Latitude, near.Longitude, radius, box.SouthStrip, box.NorthStrip, box.West, box.East)
}

func (s *Service) selectTrending(ctx context.Context, query string, after *page.Place, limit int, more ...any) ([]page.Place, error) {
	type row struct {
		Trend    float64
		ID       int64
		AuthorID int64 `sql:"author_id"`
	}
	start := lo.FromPtrOr(after, page.Place{Key: math.MaxInt64})
	rows, err := store.Select[row](ctx, s.db, query, append([]any{float64(start.Key), start.ID, limit}, more...)...)
	if err != nil {
		return nil, fmt.Errorf("listing trending blogs: %w", err)
	}
	return slice.Map(rows, func(r row) page.Place { return page.Place{Key: int64(r.Trend), ID: r.ID, Person: r.AuthorID} }), nil
}
