// Package follow is who follows whom.
package follow

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Service is the feature.
type Service struct {
	// Followers and Following list users by the time of the follow, newest first.
	Followers, Following *page.List

	db     *store.DB
	writer *outbox.Writer
	users  *cache.Cache[ent.User]
	sets   *cache.Cache[Set]
	pairs  *batch.Loader[Pair, bool]
}

// Set is the people that one user follows.
type Set struct {
	// IDs rise.
	IDs []int64 `json:"i"`
	// Stamp differs for every other set, also after an unfollow and a new follow.
	Stamp uint64 `json:"s"`
}

// Has reports whether the user is followed.
func (s *Set) Has(userID int64) bool {
	_, found := slices.BinarySearch(s.IDs, userID)
	return found
}

// Pair is a follow that may exist.
type Pair struct {
	Follower int64 `sql:"follower_id"`
	Followee int64 `sql:"followee_id"`
}

// New returns the feature.
func New(db *store.DB, writer *outbox.Writer, caches *cache.Group, users *cache.Cache[ent.User]) *Service {
	s := &Service{db: db, writer: writer, users: users}
	s.Followers = page.NewList(db, page.Spec{Kind: page.Follows, Table: "follows", Owner: "followee_id", Key: "followed_at", ID: "follower_id"})
	s.Following = page.NewList(db, page.Spec{Kind: page.Follows, Table: "follows", Owner: "follower_id", Key: "followed_at", ID: "followee_id"})
	s.sets = cache.New(caches, cache.Spec[Set]{Name: "following", Load: s.loadSets})
	s.pairs = batch.NewLoader(s.loadPairs)
	return s
}

// SetOf returns whom a user follows: nobody, for a guest.
func (s *Service) SetOf(ctx context.Context, by actor.Actor) (*Set, error) {
	if by.IsGuest() {
		return &Set{}, nil
	}
	return s.sets.Get(ctx, by.UserID)
}

func (s *Service) loadSets(ctx context.Context, userIDs []int64) (map[int64]*Set, error) {
	rows, err := store.Select[struct{ Follower, Followee, Since int64 }](ctx, s.db, `
		SELECT follower_id AS follower, followee_id AS followee, followed_at AS since FROM follows WHERE follower_id = ANY($1)`, userIDs)
	sets := make(map[int64]*Set, len(userIDs))
	for _, id := range userIDs {
		sets[id] = &Set{}
	}
	for _, row := range rows {
		set := sets[row.Follower]
		set.IDs = append(set.IDs, row.Followee)
		set.Stamp += uint64(row.Since) * uint64(2*row.Followee+1)
	}
	for _, set := range sets {
		slices.Sort(set.IDs)
	}
	return sets, err
}

// Exist reports which of the follows exist.
func (s *Service) Exist(ctx context.Context, pairs []Pair) ([]bool, error) {
	return s.pairs.Load(ctx, pairs)
}

// FollowBack reports which of the users follow the actor.
func (s *Service) FollowBack(ctx context.Context, by actor.Actor, userIDs []int64) ([]bool, error) {
	if by.IsGuest() {
		return make([]bool, len(userIDs)), nil
	}
	return s.Exist(ctx, slice.Map(userIDs, func(id int64) Pair { return Pair{id, by.UserID} }))
}

// AreMutual reports which of the users follow the actor and are followed back.
func (s *Service) AreMutual(ctx context.Context, by actor.Actor, userIDs []int64) ([]bool, error) {
	following, err := s.SetOf(ctx, by)
	if err != nil {
		return nil, err
	}
	mutual, err := s.FollowBack(ctx, by, userIDs)
	for i := range mutual {
		mutual[i] = mutual[i] && following.Has(userIDs[i])
	}
	return mutual, err
}

func (s *Service) loadPairs(ctx context.Context, pairs []Pair) (map[Pair]bool, error) {
	rows, err := store.Select[Pair](ctx, s.db, `
		SELECT follower_id, followee_id FROM unnest($1::bigint[], $2::bigint[]) AS asked(a, b)
		CROSS JOIN follows WHERE follower_id = a AND followee_id = b`,
		slice.Map(pairs, func(p Pair) int64 { return p.Follower }), slice.Map(pairs, func(p Pair) int64 { return p.Followee }))
	return lo.Associate(rows, func(p Pair) (Pair, bool) { return p, true }), err
}

// Common returns, for each user, a page of the people whom the actor follows
// too, the newest accounts first.
func (s *Service) Common(ctx context.Context, by actor.Actor, userIDs []int64, request page.Request) ([]page.Page, error) {
	window, err := request.Window(page.CommonFollows)
	if err != nil {
		return nil, err
	}
	mine, err := s.SetOf(ctx, by)
	if err != nil {
		return nil, err
	}
	if len(mine.IDs) == 0 {
		return slices.Repeat([]page.Page{window.Cut(nil)}, len(userIDs)), nil
	}
	theirs, err := s.sets.GetMany(ctx, userIDs)
	if err != nil {
		return nil, err
	}
	return slice.Map(theirs, func(set *Set) page.Page {
		var places []page.Place
		for _, id := range slices.Backward(set.IDs) {
			if len(places) <= window.Size && (!window.Resumed || id < window.After.ID) && mine.Has(id) {
				places = append(places, page.Place{ID: id})
			}
		}
		return window.Cut(places)
	}), nil
}

// Audit compares the counts on users with the rows.
func (s *Service) Audit(ctx context.Context, report *audit.Report) error {
	return report.Counters(ctx, s.db, s.writer,
		audit.Counter{Table: "users", Column: "follower_count", Key: s.users.Key, Truth: `(SELECT count(*) FROM follows WHERE followee_id = t.id)`},
		audit.Counter{Table: "users", Column: "following_count", Key: s.users.Key, Truth: `(SELECT count(*) FROM follows WHERE follower_id = t.id)`})
}
