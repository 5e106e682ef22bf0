package blog

import (
	"context"
	"time"

	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/page"
)

const (
	// hotSize is how much of the ranking is cached: the largest first page.
	hotSize = page.MaxSize + 1
	// hotLag is how old the cached ranking may be. Likes do not drop it, and memory may keep it as long again.
	hotLag = 900 * time.Millisecond
)

// ranking is a falling list of all blogs, whose top is cached.
type ranking struct {
	top  *cache.Single[page.Packed]
	read func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error)
}

func newRanking(caches *cache.Group, name string, read func(context.Context, *page.Place, int) ([]page.Place, error)) ranking {
	load := func(ctx context.Context) (page.Packed, error) {
		places, err := read(ctx, nil, hotSize)
		return page.Pack(places), err
	}
	return ranking{cache.NewSingle(caches, cache.SingleSpec[page.Packed]{Name: name, TTL: hotLag, SkipAudit: true, Load: load}), read}
}

// next reads the cached top, or SQL where that runs out.
func (r ranking) next(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
	cached, err := r.top.Get(ctx)
	if err != nil {
		return nil, err
	}
	if places := cached.After(after, limit); len(places) == limit || len(*cached) < hotSize {
		return places, nil
	}
	return r.read(ctx, after, limit)
}

// Hot returns a page of the most liked blogs.
func (s *Service) Hot(ctx context.Context, by actor.Actor, request page.Request) (Page, error) {
	return s.list(hotCursors, page.Whole(s.hot.next)).Page(ctx, by, 0, request)
}

func (s *Service) mostLiked(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
	return s.highest(ctx, entblog.FieldLikeCount, after, limit)
}
