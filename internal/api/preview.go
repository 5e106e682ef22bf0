package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/api/pages"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/page"
)

const (
	previewTimeout = time.Second
	previewLength  = 200
	previewWidth   = 1280
)

// preview describes a shop or a blog for a shared link. The page works without that, so a failure gives nothing.
func (s *Server) preview(r *http.Request, id string) pages.Preview {
	ctx, cancel := context.WithTimeout(r.Context(), previewTimeout)
	defer cancel()
	guest, err := s.admit(ctx, caller{address: s.addressOf(r)})
	if err != nil {
		return pages.Preview{}
	}
	describe := lo.Ternary(ident.KindOf(id) == ident.Blog, s.previewBlog, s.previewShop)
	found := describe(fair.With(ctx, guest.Caller()), guest, id)
	found.Text = lo.Substring(strings.Join(strings.Fields(found.Text), " "), 0, previewLength)
	if strings.HasPrefix(found.Image, "/") {
		origin := cmp.Or(s.options.Features.Launch.PublicURL, "http://"+r.Host)
		found.Image = origin + media.Image{URL: found.Image}.ThumbnailURL(previewWidth)
	}
	return found
}

func (s *Server) previewBlog(ctx context.Context, guest actor.Actor, id string) pages.Preview {
	features := s.options.Features
	row, _ := page.Loader[ent.Blog](features.Blogs.Read).One(ctx, guest, features.IDs.Decode(ident.Blog, id))
	if row == nil {
		return pages.Preview{}
	}
	return pages.Preview{Title: row.Title, Text: row.Content, Image: lo.FirstOrEmpty(row.ImageUrls)}
}

func (s *Server) previewShop(ctx context.Context, guest actor.Actor, id string) pages.Preview {
	features := s.options.Features
	row, _ := page.Loader[ent.Shop](features.Shops.Read).One(ctx, guest, features.IDs.Decode(ident.Shop, id))
	if row == nil {
		return pages.Preview{}
	}
	covers, _ := features.Reviews.Covers(ctx, guest, []*ent.Shop{row})
	details := append([]string{lo.FromPtr(row.Area), lo.FromPtr(row.Address)}, row.Tags...)
	return pages.Preview{Title: row.Name, Text: strings.Join(lo.Compact(details), " · "), Image: lo.FirstOrEmpty(covers)}
}
