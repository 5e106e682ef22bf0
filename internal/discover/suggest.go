package discover

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
)

// These bound the work, however many people someone follows.
const (
	friendsAsked   = 30
	followsOfEach  = 100
	mostLikedBlogs = 1000
)

// Suggested returns people whom the actor might follow: those whom the most of their friends follow, and then the
// authors of the most liked blogs.
func (s *Service) Suggested(ctx context.Context, by actor.Actor, first *int) ([]*ent.User, error) {
	window, err := page.Request{First: first}.Window(peopleCursors)
	if err != nil {
		return nil, err
	}
	followed, err := s.follows.SetOf(ctx, by)
	if err != nil {
		return nil, err
	}
	hidden, err := s.visibility.Hidden(ctx, by)
	if err != nil {
		return nil, err
	}
	ofFriends, err := s.followedByFriends(ctx, by, hidden)
	if err != nil {
		return nil, err
	}
	writers, err := s.writers.Get(ctx)
	if err != nil {
		return nil, err
	}
	ids := slices.DeleteFunc(lo.Union(ofFriends, *writers), func(id int64) bool { return id == by.UserID || followed.Has(id) || hidden(id) })
	rows, err := s.visibility.Users(ctx, by, lo.Slice(ids, 0, window.Size))
	return lo.Compact(rows), err
}

func (s *Service) followedByFriends(ctx context.Context, by actor.Actor, hidden func(int64) bool) ([]int64, error) {
	if by.IsGuest() {
		return nil, nil
	}
	friends, err := s.follows.LatestFollowed(ctx, []int64{by.UserID}, friendsAsked)
	if err != nil {
		return nil, err
	}
	theirs, err := s.follows.LatestFollowed(ctx, slices.DeleteFunc(friends, hidden), followsOfEach)
	counts, ids := lo.CountValues(theirs), lo.Uniq(theirs)
	slices.SortStableFunc(ids, func(a, b int64) int { return cmp.Compare(counts[b], counts[a]) })
	return ids, err
}

func (s *Service) loadWriters(ctx context.Context) ([]int64, error) {
	ids, err := store.Select[int64](ctx, s.db, `
		SELECT author_id FROM (SELECT author_id, like_count FROM blogs WHERE like_count > 0 ORDER BY like_count DESC, id DESC LIMIT $1) liked
		GROUP BY author_id ORDER BY sum(like_count) DESC, author_id`, mostLikedBlogs)
	if err != nil {
		return nil, fmt.Errorf("finding well-liked writers: %w", err)
	}
	return ids, nil
}
