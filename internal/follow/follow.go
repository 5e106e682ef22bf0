// Package follow is who follows whom.
package follow

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	entfollow "github.com/tandian/tandian/ent/follow"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
)

// Service is the feature.
type Service struct {
	// Followed is recorded for each new follow.
	Followed *event.Kind[Pair]
	// Changed is recorded with the ID of a user who has begun or ceased to follow anyone who still has an account.
	Changed *event.Kind[int64]

	db         *store.DB
	writer     *outbox.Writer
	accounts   *account.Service
	visibility *visibility.Service

	followers, following *page.Table
	sets                 *cache.Cache[Set]
	pairs                *batch.Loader[Pair, bool]
}

// Set is the people that one user follows.
type Set struct {
	// IDs rise.
	IDs []int64 `json:"i"`
	// Fingerprint is a checksum of the follows and their times.
	Fingerprint uint64 `json:"s"`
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
func New(on feature.Platform, accounts *account.Service, visibility *visibility.Service) *Service {
	s := &Service{
		Followed: event.NewKind[Pair](on.Events), Changed: event.NewKind[int64](on.Events),
		db: on.DB, writer: on.Writer, accounts: accounts, visibility: visibility,
	}
	table := func(owner, listed string) *page.Table {
		return page.NewTable(on.DB, page.Spec{
			Table: entfollow.Table, Owner: owner, Key: entfollow.FieldFollowedAt, ID: listed, Person: "t." + listed,
		})
	}
	s.followers = table(entfollow.FieldFolloweeID, entfollow.FieldFollowerID)
	s.following = table(entfollow.FieldFollowerID, entfollow.FieldFolloweeID)
	s.sets = cache.New(on.Caches, cache.Spec[Set]{Name: "following", Load: s.loadSets})
	s.pairs = batch.NewLoader(s.loadPairs)
	return s
}

// Hooks audit the follow counts, and end a deleted account's follows.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{Audit: s.audit, People: []feature.PersonColumn{
		s.erased(entfollow.FieldFollowerID).
			Exported(feature.Export{File: "following", Fields: `followee_id AS "user", followed_at`, Order: "followed_at, followee_id"}),
		s.erased(entfollow.FieldFolloweeID).
			Exported(feature.Export{File: "followers", Fields: `follower_id AS "user", followed_at`, Order: "followed_at, follower_id"}),
	}}
}

// SetOf returns whom a user follows: nobody, for a guest.
func (s *Service) SetOf(ctx context.Context, by actor.Actor) (*Set, error) {
	if by.IsGuest() {
		return &Set{}, nil
	}
	return s.sets.Get(ctx, by.UserID)
}

func (s *Service) loadSets(ctx context.Context, userIDs []int64) (map[int64]*Set, error) {
	var rows []struct {
		Follower int64 `sql:"follower_id"`
		Followee int64 `sql:"followee_id"`
		Since    int64 `sql:"followed_at"`
	}
	err := s.db.Ent().Follow.Query().Where(store.In(entfollow.FieldFollowerID, userIDs)).
		Select(entfollow.FieldFollowerID, entfollow.FieldFolloweeID, entfollow.FieldFollowedAt).Scan(ctx, &rows)
	sets := lo.Associate(userIDs, func(id int64) (int64, *Set) { return id, &Set{} })
	for _, row := range rows {
		set := sets[row.Follower]
		set.IDs = append(set.IDs, row.Followee)
		set.Fingerprint += uint64(row.Since) * uint64(2*row.Followee+1)
	}
	for _, set := range sets {
		slices.Sort(set.IDs)
	}
	return sets, err
}

// Exist reports which of the follows exist.
func (s *Service) Exist(ctx context.Context, pairs []Pair) ([]bool, error) {
	return scope.Once(ctx, s.pairs, pairs, s.pairs.Load)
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

// loadPairs is written by hand, since ent cannot join to a list of pairs.
func (s *Service) loadPairs(ctx context.Context, pairs []Pair) (map[Pair]bool, error) {
	followers := slice.Map(pairs, func(p Pair) int64 { return p.Follower })
	followees := slice.Map(pairs, func(p Pair) int64 { return p.Followee })
	rows, err := store.Select[Pair](ctx, s.db, `
		SELECT follower_id, followee_id FROM unnest($1::bigint[], $2::bigint[]) AS asked(a, b)
		CROSS JOIN follows WHERE follower_id = a AND followee_id = b`, followers, followees)
	return lo.Associate(rows, func(p Pair) (Pair, bool) { return p, true }), err
}

// audit compares the counts on users with the rows.
func (s *Service) audit(ctx context.Context, report *audit.Report) error {
	counter := func(column, owner string) audit.Counter {
		return audit.Counter{
			Table: entuser.Table, Column: column, Changed: s.accounts.Invalidate,
			Totals: fmt.Sprintf(`SELECT %[1]s AS owner, count(*) AS total FROM follows GROUP BY %[1]s`, owner),
		}
	}
	return report.Counters(ctx, s.db, s.writer,
		counter(entuser.FieldFollowerCount, entfollow.FieldFolloweeID),
		counter(entuser.FieldFollowingCount, entfollow.FieldFollowerID))
}
