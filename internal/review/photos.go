package review

import (
	"context"
	"math"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

// photoCursors hold a blog's time, and how many of its photos have been seen: allSeen after its last.
var photoCursors = page.NewKind(42)

const allSeen = -1

// Photo is one image of a blog.
type Photo struct {
	URL  string
	Blog *ent.Blog
}

// Photos returns a page of the images in each shop's blogs, the newest blog first.
func (s *Service) Photos(ctx context.Context, by actor.Actor, shopIDs []int64, request page.Request) ([]page.Page[Photo], error) {
	window, err := request.Window(photoCursors)
	if err != nil {
		return nil, err
	}
	// Every blog has at least one photo, so as many blogs fill the page.
	ofBlogs := page.Request{First: request.First}
	if after := window.After; after != nil {
		ofBlogs.After = new(cursors.Cursor(page.Place{Key: after.Key, ID: lo.Ternary[int64](after.ID == allSeen, 0, math.MaxInt64)}))
	}
	pages, err := s.list(s.newestPhotos).Pages(ctx, by, shopIDs, ofBlogs)
	return slice.Map(pages, func(blogs blog.Page) page.Page[Photo] { return photosOf(blogs, window) }), err
}

func photosOf(blogs blog.Page, window page.Window) page.Page[Photo] {
	photos := page.Page[Photo]{Kind: photoCursors, HasNext: blogs.HasNext, HasPrevious: window.After != nil}
	for _, row := range blogs.Rows {
		for i, url := range row.ImageUrls {
			if window.After != nil && row.PublishedAt == window.After.Key && int64(i) < window.After.ID {
				continue
			}
			if len(photos.Rows) == window.Size {
				photos.HasNext = true
				return photos
			}
			seen := lo.Ternary(i+1 == len(row.ImageUrls), allSeen, int64(i+1))
			photos.Rows, photos.Places = append(photos.Rows, &Photo{url, row}), append(photos.Places, page.Place{Key: row.PublishedAt, ID: seen})
		}
	}
	return photos
}

// Covers returns each shop's own first image, or else the first of its most liked blog that has any, or "".
func (s *Service) Covers(ctx context.Context, by actor.Actor, shops []*ent.Shop) ([]string, error) {
	bare := lo.FilterMap(shops, func(row *ent.Shop, _ int) (int64, bool) { return row.ID, len(row.ImageUrls) == 0 })
	pages, err := s.list(s.mostLikedPhotos).Pages(ctx, by, bare, page.Request{First: new(1)})
	borrowed := map[int64]string{}
	for i, found := range pages {
		if len(found.Rows) > 0 {
			borrowed[bare[i]] = lo.FirstOrEmpty(found.Rows[0].ImageUrls)
		}
	}
	return slice.Map(shops, func(row *ent.Shop) string { return lo.FirstOr(row.ImageUrls, borrowed[row.ID]) }), err
}
