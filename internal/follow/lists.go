package follow

import (
	"context"
	"slices"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

var (
	followCursors = page.NewKind(6)
	commonCursors = page.NewKind(7)
)

// Page is a page of people.
type Page = page.Page[ent.User]

func (s *Service) list(by actor.Actor, kind page.Kind, selector page.Selector) page.List[ent.User] {
	return page.List[ent.User]{Kind: kind, Select: s.visibility.OfPeople(by, selector), Load: s.visibility.Users, Filter: s.visibility}
}

// Followers returns a page of each user's followers, the latest first.
func (s *Service) Followers(ctx context.Context, by actor.Actor, userIDs []int64, request page.Request) ([]Page, error) {
	return s.list(by, followCursors, s.followers.Select).Pages(ctx, by, userIDs, request)
}

// Following returns a page of the people whom each user follows, the latest first.
func (s *Service) Following(ctx context.Context, by actor.Actor, userIDs []int64, request page.Request) ([]Page, error) {
	return s.list(by, followCursors, s.following.Select).Pages(ctx, by, userIDs, request)
}

// LatestFollowed returns, in one list, the last few people whom each user has followed. It hides nobody.
func (s *Service) LatestFollowed(ctx context.Context, userIDs []int64, each int) ([]int64, error) {
	places, err := s.following.Select(ctx, slice.Map(userIDs, func(id int64) page.Start { return page.Start{Owner: id} }), each)
	return page.IDs(slices.Concat(places...)), err
}

// Common returns, for each user, a page of the people whom the actor follows
// too, the newest accounts first.
func (s *Service) Common(ctx context.Context, by actor.Actor, userIDs []int64, request page.Request) ([]Page, error) {
	selector := func(ctx context.Context, starts []page.Start, limit int) ([][]page.Place, error) {
		places := make([][]page.Place, len(starts))
		mine, err := s.SetOf(ctx, by)
		if err != nil || len(mine.IDs) == 0 {
			return places, err
		}
		theirs, err := s.sets.GetMany(ctx, slice.Map(starts, func(start page.Start) int64 { return start.Owner }))
		for i, set := range theirs {
			places[i] = inBoth(mine, set, starts[i].After, limit)
		}
		return places, err
	}
	return s.list(by, commonCursors, selector).Pages(ctx, by, userIDs, request)
}

func inBoth(mine, theirs *Set, after *page.Place, limit int) (places []page.Place) {
	for _, id := range slices.Backward(theirs.IDs) {
		if len(places) < limit && (after == nil || id < after.ID) && mine.Has(id) {
			places = append(places, page.Place{ID: id, Person: id})
		}
	}
	return places
}
