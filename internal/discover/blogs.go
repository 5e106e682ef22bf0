package discover

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fulltext"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/search/lexicon"
)

var blogCursors = page.NewKind(50)

func shopTerm(id int64) string { return "#" + strconv.FormatUint(uint64(id), 10) }

func readBlogs(ctx context.Context, tx *outbox.Tx, ids []int64) (map[int64][]string, error) {
	rows, err := store.Select[*ent.Blog](ctx, tx, `SELECT score, title, content, COALESCE(shop_id, 0) AS shop_id FROM blogs WHERE id = ANY($1)`, ids)
	if err != nil {
		return nil, fmt.Errorf("reading blogs to index: %w", err)
	}
	return lo.Associate(rows, func(row *ent.Blog) (int64, []string) {
		terms := termsOf(blog.Text(row))
		if row.ShopID != 0 {
			terms = append(terms, shopTerm(row.ShopID))
		}
		return row.PublishedAt, terms
	}), nil
}

// Blogs returns a page of the blogs that have every word, newest first. shopID may be nil.
func (s *Service) Blogs(ctx context.Context, by actor.Actor, typed string, shopID *int64, request page.Request) (blog.Page, error) {
	if err := input.OptionalMultiline("query", &typed, maxQuery); err != nil {
		return blog.Page{}, err
	}
	wanted := newSearch(typed)
	query := fulltext.Query{All: wanted.terms, Others: lexicon.OtherNumber}
	if shopID != nil && len(query.All) > 0 {
		query.All = append(query.All, shopTerm(*shopID))
	}
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		times, err := s.blogIndex.Find(ctx, query, lo.FromPtrOr(after, page.Place{Key: math.MaxInt64}).Key, limit)
		if err != nil || len(times) == 0 {
			return nil, err
		}
		// A blog that has just been deleted keeps its place, so that the list does not seem to end.
		return store.Select[page.Place](ctx, s.db, `
			SELECT k AS key, COALESCE(id, 0) AS id, COALESCE(author_id, 0) AS person
			FROM unnest($1::bigint[]) AS found(k) LEFT JOIN blogs ON score = k ORDER BY k DESC`, times)
	}
	load := func(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Blog, error) {
		rows, err := s.blogs.Read(ctx, by, ids)
		return confirm(wanted, rows, blog.Text), err
	}
	return page.List[ent.Blog]{Kind: blogCursors, Select: page.Whole(next), Load: load, Filter: s.visibility}.Page(ctx, by, 0, request)
}
