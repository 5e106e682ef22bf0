package blog

import (
	"context"
	"time"

	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
)

const (
	// hotSize is how much of the ranking is cached: the largest first page.
	hotSize = page.MaxSize + 1
	// hotLag is how old the cached ranking may be. Likes do not drop it, and memory may keep it as long again.
	hotLag = 900 * time.Millisecond
)

func (s *Service) loadHot(ctx context.Context) (page.Packed, error) {
	places, err := s.highest(ctx, entblog.FieldLikeCount, nil, hotSize)
	return page.Pack(places), err
}

// Hot returns a page of the most liked blogs.
func (s *Service) Hot(ctx context.Context, by actor.Actor, request page.Request) (Page, error) {
	return s.list(hotCursors, page.Whole(s.selectHot)).Page(ctx, by, 0, request)
}

// selectHot reads the cached ranking, or SQL where that runs out.
func (s *Service) selectHot(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
	cached, err := s.hot.Get(ctx)
	if err != nil {
		return nil, err
	}
	if places := cached.After(after, limit); len(places) == limit || len(*cached) < hotSize {
		return places, nil
	}
	return s.highest(ctx, entblog.FieldLikeCount, after, limit)
}
