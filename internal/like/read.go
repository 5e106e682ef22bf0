package like

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

const defaultEarliest = 5

var (
	likedBlogCursors = page.NewKind(4)
	likerCursors     = page.NewKind(5)
)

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

func (s *Service) likerList(selector page.Selector) page.List[ent.User] {
	return page.List[ent.User]{Kind: likerCursors, Select: selector, Load: s.visibility.Users, Filter: s.visibility}
}

// Likers returns a page of each blog's likers, newest first.
func (s *Service) Likers(ctx context.Context, by actor.Actor, blogIDs []int64, request page.Request,
) ([]page.Page[ent.User], error) {
	return s.likerList(s.likers.Select).Pages(ctx, by, blogIDs, request)
}

// LikedBlogs returns a page of the blogs that each user likes, the latest like first.
func (s *Service) LikedBlogs(ctx context.Context, by actor.Actor, userIDs []int64, request page.Request) ([]blog.Page, error) {
	selector := s.visibility.OfPeople(by, s.likedBlogs.Select)
	list := page.List[ent.Blog]{Kind: likedBlogCursors, Select: selector, Load: s.blogs.Read, Filter: s.visibility}
	return list.Pages(ctx, by, userIDs, request)
}

// CountLikedBlogs returns how many blogs each user likes.
func (s *Service) CountLikedBlogs(ctx context.Context, userIDs []int64) ([]int, error) {
	return s.likedBlogs.Counts(ctx, userIDs)
}

// Earliest returns the first likers of each blog, earliest first.
func (s *Service) Earliest(ctx context.Context, by actor.Actor, blogIDs []int64, first *int) ([]page.Page[ent.User], error) {
	first = cmp.Or(first, new(defaultEarliest))
	if *first <= page.MaxSize { // the list refuses more
		first = new(min(*first, maxEarliest))
	}
	return s.likerList(s.selectEarliest).Pages(ctx, by, blogIDs, page.Request{First: first})
}

// selectEarliest reads Redis, unless some likers were hidden and the list must be refilled.
func (s *Service) selectEarliest(ctx context.Context, starts []page.Start, limit int) ([][]page.Place, error) {
	if starts[0].After != nil {
		return s.firstLikers.Select(ctx, starts, limit)
	}
	lists, err := s.earliest.GetMany(ctx, slice.Map(starts, func(start page.Start) int64 { return start.Owner }))
	return slice.Map(lists, func(list *page.Packed) []page.Place { return list.After(nil, limit) }), err
}
