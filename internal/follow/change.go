package follow

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// MaxFollowing is the most people that one user may follow.
	MaxFollowing = 10_000
	maxAtOnce    = 100
)

// Follow follows all of the users or none.
func (s *Service) Follow(ctx context.Context, by actor.Actor, userIDs []int64) error {
	return s.change(ctx, by, userIDs, +1, func(ctx context.Context, tx *outbox.Tx) ([]int64, error) {
		if slices.Contains(userIDs, by.UserID) {
			return nil, input.Refuse("ids", "must not include yourself")
		}
		// Each is a microsecond after the last, so that the list keeps the order given.
		times := make([]int64, len(userIDs))
		for i := range times {
			times[i] = time.Now().UnixMicro() + int64(i)
		}
		return store.Select[int64](ctx, tx, `
			INSERT INTO follows (follower_id, followee_id, followed_at)
			SELECT $1, followee, since FROM unnest($2::bigint[], $3::bigint[]) AS added(followee, since) WHERE true
			ON CONFLICT DO NOTHING RETURNING followee_id`, by.UserID, userIDs, times)
	})
}

// Unfollow stops following all of the users or none.
func (s *Service) Unfollow(ctx context.Context, by actor.Actor, userIDs []int64) error {
	return s.change(ctx, by, userIDs, -1, func(ctx context.Context, tx *outbox.Tx) ([]int64, error) {
		return store.Select[int64](ctx, tx,
			`DELETE FROM follows WHERE follower_id = $1 AND followee_id = ANY($2) RETURNING followee_id`, by.UserID, userIDs)
	})
}

// change locks the users, runs write, and moves the counts by step for each
// followee that write returns.
func (s *Service) change(ctx context.Context, by actor.Actor, userIDs []int64, step int,
	write func(context.Context, *outbox.Tx) ([]int64, error),
) error {
	if err := by.RequireUser(); err != nil {
		return err
	}
	if len(userIDs) > maxAtOnce {
		return input.Refuse("ids", "has %d users; the limit is %d", len(userIDs), maxAtOnce)
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		found, err := store.Select[int64](ctx, tx, `SELECT id FROM users WHERE id = ANY($1) ORDER BY id FOR NO KEY UPDATE`,
			lo.Union(userIDs, []int64{by.UserID}))
		if err != nil {
			return err
		}
		if missing := slices.IndexFunc(userIDs, func(id int64) bool { return !slices.Contains(found, id) }); missing >= 0 {
			return fault.Refuse(fault.NotFound, "ids", "no such user: number %d of ids", missing+1)
		}
		changed, err := write(ctx, tx)
		if err != nil || len(changed) == 0 {
			return err
		}
		following, err := store.SelectOne[int](ctx, tx,
			`UPDATE users SET following_count = following_count + $2 WHERE id = $1 RETURNING following_count`, by.UserID, step*len(changed))
		if err != nil {
			return err
		}
		if step > 0 && following > MaxFollowing {
			return fault.Refuse(fault.LimitReached, "ids", "you can follow at most %d people", MaxFollowing)
		}
		tx.Drop(append(s.users.Keys(changed), s.users.Key(by.UserID), s.sets.Key(by.UserID))...)
		_, err = tx.Exec(ctx, `UPDATE users SET follower_count = follower_count + $2 WHERE id = ANY($1)`, changed, step)
		return err
	})
}
