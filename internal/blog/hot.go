package blog

import (
	"context"
	"math"

	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// hotSize is how much of the ranking is cached, as pairs of like count and ID.
const hotSize = page.MaxSize + 1

var top = page.Place{Key: math.MaxInt64}

func (s *Service) loadHot(ctx context.Context) ([][2]int64, error) {
	places, err := s.hotAfter(ctx, top, hotSize)
	return slice.Map(places, func(p page.Place) [2]int64 { return [2]int64{p.Key, p.ID} }), err
}

func (s *Service) hotAfter(ctx context.Context, after page.Place, limit int) ([]page.Place, error) {
	return store.Select[page.Place](ctx, s.db, `
		SELECT like_count AS key, id FROM blogs WHERE (like_count, id) < ($1, $2) ORDER BY like_count DESC, id DESC LIMIT $3`,
		after.Key, after.ID, limit)
}

// Hot returns a page of the most liked blogs. Likes do not drop the cached
// ranking, which is why it may lag.
func (s *Service) Hot(ctx context.Context, request page.Request) (page.Page, error) {
	window, err := request.Window(page.HotBlogs)
	if err != nil {
		return page.Page{}, err
	}
	ranking, err := s.hot.Get(ctx, cache.Only)
	if err != nil {
		return page.Page{}, err
	}
	after := top
	if window.Resumed {
		after = window.After
	}
	places := make([]page.Place, 0, window.Size+1)
	for _, rank := range *ranking {
		if place := (page.Place{Key: rank[0], ID: rank[1]}); len(places) <= window.Size && page.Compare(place, after) < 0 {
			places = append(places, place)
		}
	}
	if len(places) <= window.Size && len(*ranking) == hotSize {
		places, err = s.hotAfter(ctx, after, window.Size+1)
	}
	return window.Cut(places), err
}
