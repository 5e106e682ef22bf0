package feed

import (
	"context"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

var cursors = page.NewKind(3)

// Page is a page of a feed.
type Page struct {
	blog.Page
	// HeadCursor marks the moment at which the page was read.
	HeadCursor string
}

// Read returns a page of the actor's feed.
func (s *Service) Read(ctx context.Context, by actor.Actor, request page.Request) (Page, error) {
	if err := by.RequireUser(); err != nil {
		return Page{}, err
	}
	following, err := s.follows.SetOf(ctx, by)
	if err != nil {
		return Page{}, err
	}
	// This is read before the inbox: a blog that has left this list by now is in the inbox.
	recent, err := s.unpushed.Get(ctx)
	if err != nil {
		return Page{}, err
	}
	r := reader{Service: s, userID: by.UserID, following: following, recent: recent}
	list := page.List[ent.Blog]{Kind: cursors, Select: page.Whole(r.next), Load: s.blogs.Read, Filter: s.visibility}
	found, err := list.Page(ctx, by, 0, request)
	return Page{Page: found, HeadCursor: cursors.Cursor(page.Place{Key: recent.Head})}, err
}

// reader is one user's view of their feed, at one moment.
type reader struct {
	*Service
	userID    int64
	following *follow.Set
	recent    *unpushed
}

// next selects from the inbox, or from SQL where that runs out.
func (r reader) next(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
	before := r.recent.Head + 1
	if after != nil {
		before = min(before, after.Key)
	}
	found, err := r.readInbox(ctx, before, limit)
	if err == nil && len(found.entries) < limit && !found.last {
		found.entries, err = r.between(ctx, r.userID, 0, before, limit)
	}
	return slice.Map(found.entries[:min(len(found.entries), limit)], func(e entry) page.Place {
		return page.Place{Key: e.At, ID: e.Blog, Person: e.Author}
	}), err
}
