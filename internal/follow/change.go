package follow

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entfollow "github.com/tandian/tandian/ent/follow"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
)

const (
	// MaxFollowing is the most people that one user may follow.
	MaxFollowing = 10_000
	maxAtOnce    = 100
)

// Follow follows all of the users or none.
func (s *Service) Follow(ctx context.Context, by actor.Actor, userIDs []int64) error {
	return s.withLockedUsers(ctx, by, userIDs, func(ctx context.Context, tx *outbox.Tx, follower *ent.User) error {
		if err := checkFollowable(ctx, tx, by, userIDs); err != nil {
			return err
		}
		followed, err := followedAmong(ctx, tx, by.UserID, userIDs)
		added := lo.Without(lo.Uniq(userIDs), followed...)
		if err != nil || len(added) == 0 {
			return err
		}
		if follower.FollowingCount+len(added) > MaxFollowing {
			return fault.Refuse(fault.LimitReached, "ids", "you can follow at most %d people", MaxFollowing)
		}
		return s.add(ctx, tx, by.UserID, added)
	})
}

// Unfollow stops following all of the users or none.
func (s *Service) Unfollow(ctx context.Context, by actor.Actor, userIDs []int64) error {
	return s.withLockedUsers(ctx, by, userIDs, func(ctx context.Context, tx *outbox.Tx, _ *ent.User) error {
		return s.Remove(ctx, tx, by.UserID, userIDs...)
	})
}

// withLockedUsers runs write once the actor and the users are locked, so that
// their follows, blocks and counts stand still.
func (s *Service) withLockedUsers(ctx context.Context, by actor.Actor, userIDs []int64,
	write func(ctx context.Context, tx *outbox.Tx, follower *ent.User) error,
) error {
	if err := by.RequireActive(); err != nil {
		return err
	}
	if len(userIDs) > maxAtOnce {
		return input.Refuse("ids", "has %d users; the limit is %d", len(userIDs), maxAtOnce)
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		users, err := account.Lock(ctx, tx, append([]int64{by.UserID}, userIDs...)...)
		if err != nil {
			return err
		}
		if users[by.UserID] == nil {
			return account.ErrSessionEnded
		}
		if missing := slices.IndexFunc(userIDs, func(id int64) bool { return users[id] == nil }); missing >= 0 {
			return fault.Refuse(fault.NotFound, "ids", "no such user: number %d of ids", missing+1)
		}
		return write(ctx, tx, users[by.UserID])
	})
}

func checkFollowable(ctx context.Context, tx *outbox.Tx, by actor.Actor, userIDs []int64) error {
	if slices.Contains(userIDs, by.UserID) {
		return input.Refuse("ids", "must not include yourself")
	}
	pairs := slice.Map(userIDs, func(id int64) visibility.Pair { return visibility.Pair{Actor: by.UserID, Person: id} })
	apart, err := visibility.Apart(ctx, tx, pairs)
	if len(apart) > 0 {
		return fault.Refuse(fault.Blocked, "ids", "you cannot follow number %d of ids", slices.Index(pairs, apart[0])+1)
	}
	return err
}

func followedAmong(ctx context.Context, tx *outbox.Tx, followerID int64, userIDs []int64) (followed []int64, err error) {
	err = tx.Ent().Follow.Query().Where(entfollow.FollowerID(followerID), store.In(entfollow.FieldFolloweeID, userIDs)).
		Select(entfollow.FieldFolloweeID).Scan(ctx, &followed)
	return followed, err
}

func (s *Service) add(ctx context.Context, tx *outbox.Tx, followerID int64, followeeIDs []int64) error {
	// Each is a microsecond after the last, so that the list keeps the order given.
	now := time.Now().UnixMicro()
	err := tx.Ent().Follow.MapCreateBulk(followeeIDs, func(row *ent.FollowCreate, i int) {
		row.SetFollowerID(followerID).SetFolloweeID(followeeIDs[i]).SetFollowedAt(now + int64(i))
	}).Exec(ctx)
	if err != nil {
		return err
	}
	if err := s.count(ctx, tx, []int64{followerID}, followeeIDs, +1); err != nil {
		return err
	}
	if err := s.Followed.Record(ctx, tx, slice.Map(followeeIDs, func(id int64) Pair { return Pair{followerID, id} })...); err != nil {
		return err
	}
	return s.Changed.Record(ctx, tx, followerID)
}

// Remove ends a locked user's follows of other locked users.
func (s *Service) Remove(ctx context.Context, tx *outbox.Tx, followerID int64, followeeIDs ...int64) error {
	removed, err := s.remove(ctx, tx, []int64{followerID}, followeeIDs)
	if err != nil || !removed {
		return err
	}
	return s.Changed.Record(ctx, tx, followerID)
}

// remove ends the follows from some locked users to others, and reports whether there were any. One side is a single user.
func (s *Service) remove(ctx context.Context, tx *outbox.Tx, followerIDs, followeeIDs []int64) (bool, error) {
	rows, err := tx.Ent().Follow.Query().
		Where(store.In(entfollow.FieldFollowerID, followerIDs), store.In(entfollow.FieldFolloweeID, followeeIDs)).All(ctx)
	if err != nil || len(rows) == 0 {
		return false, err
	}
	ids := slice.Map(rows, func(row *ent.Follow) int64 { return row.ID })
	if _, err := tx.Ent().Follow.Delete().Where(store.In(entfollow.FieldID, ids)).Exec(ctx); err != nil {
		return false, err
	}
	followerIDs, followeeIDs = sidesOf(rows)
	return true, s.count(ctx, tx, followerIDs, followeeIDs, -1)
}

func sidesOf(rows []*ent.Follow) (followerIDs, followeeIDs []int64) {
	followerIDs = lo.Uniq(slice.Map(rows, func(row *ent.Follow) int64 { return row.FollowerID }))
	followeeIDs = lo.Uniq(slice.Map(rows, func(row *ent.Follow) int64 { return row.FolloweeID }))
	return followerIDs, followeeIDs
}

// count moves the counts by step for the follow of each followee by each follower.
func (s *Service) count(ctx context.Context, tx *outbox.Tx, followerIDs, followeeIDs []int64, step int) error {
	s.accounts.Invalidate(tx, slices.Concat(followerIDs, followeeIDs)...)
	tx.Drop(s.sets.Keys(followerIDs)...)
	err := tx.Ent().User.Update().Where(store.In(entuser.FieldID, followerIDs)).
		AddFollowingCount(step * len(followeeIDs)).Exec(ctx)
	if err != nil {
		return err
	}
	return tx.Ent().User.Update().Where(store.In(entuser.FieldID, followeeIDs)).
		AddFollowerCount(step * len(followerIDs)).Exec(ctx)
}
