package blog

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
)

var (
	newestCursors    = page.NewKind(1)
	hotCursors       = page.NewKind(2)
	latestCursors    = page.NewKind(14)
	mostLikedCursors = page.NewKind(15)
)

// Order is the API's BlogOrder.
type Order string

// A shop's blogs can be listed in these orders.
const (
	Newest    Order = "NEWEST"
	MostLiked Order = "MOST_LIKED"
)

// Page is a page of blogs.
type Page = page.Page[ent.Blog]

func (s *Service) list(kind page.Kind, selector page.Selector) page.List[ent.Blog] {
	return page.List[ent.Blog]{Kind: kind, Select: selector, Load: s.Read, Filter: s.visibility}
}

// ByAuthors returns a page of each user's blogs, newest first.
func (s *Service) ByAuthors(ctx context.Context, by actor.Actor, userIDs []int64, request page.Request) ([]Page, error) {
	return s.list(newestCursors, s.byAuthor.Select).Pages(ctx, by, userIDs, request)
}

// CountByAuthors returns how many blogs each user has.
func (s *Service) CountByAuthors(ctx context.Context, userIDs []int64) ([]int, error) {
	return s.byAuthor.Counts(ctx, userIDs)
}

// ByShops returns a page of the blogs about each shop.
func (s *Service) ByShops(ctx context.Context, by actor.Actor, shopIDs []int64, order Order, request page.Request,
) ([]Page, error) {
	if order == MostLiked {
		return s.list(mostLikedCursors, s.mostLikedByShop.Select).Pages(ctx, by, shopIDs, request)
	}
	return s.list(newestCursors, s.byShop.Select).Pages(ctx, by, shopIDs, request)
}

// CountByShops returns how many blogs there are about each shop.
func (s *Service) CountByShops(ctx context.Context, shopIDs []int64) ([]int, error) {
	return s.byShop.Counts(ctx, shopIDs)
}

// Latest returns a page of everyone's blogs, newest first.
func (s *Service) Latest(ctx context.Context, by actor.Actor, request page.Request) (Page, error) {
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		return s.highest(ctx, entblog.FieldPublishedAt, after, limit)
	}
	return s.list(latestCursors, page.Whole(next)).Page(ctx, by, 0, request)
}

// highest selects from all blogs by a column, falling.
func (s *Service) highest(ctx context.Context, column string, after *page.Place, limit int) ([]page.Place, error) {
	query := s.db.Ent().Blog.Query().Order(ent.Desc(column, entblog.FieldID)).Limit(limit)
	if after != nil {
		query.Where(func(blogs *entsql.Selector) {
			blogs.Where(entsql.CompositeLT(blogs.Columns(column, entblog.FieldID), after.Key, after.ID))
		})
	}
	var places []page.Place
	err := query.Aggregate(as(column, "key"), as(entblog.FieldID, "id"), as(entblog.FieldAuthorID, "person")).Scan(ctx, &places)
	return places, err
}

func as(column, name string) ent.AggregateFunc {
	return func(blogs *entsql.Selector) string { return entsql.As(blogs.C(column), name) }
}
