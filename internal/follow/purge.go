package follow

import (
	"context"
	"slices"

	entfollow "github.com/tandian/tandian/ent/follow"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// purgeBatch bounds the users who are locked at once.
const purgeBatch = 500

// Purge ends some of a deleted account's follows, in either direction. It is an account.PurgeStep.
func (s *Service) Purge(ctx context.Context, userID int64) (more bool, err error) {
	// The order keeps each read on an index, and past the rows that are deleted already.
	rows, err := s.db.Ent().Follow.Query().Where(entfollow.FollowerID(userID)).
		Order(entfollow.ByFollowedAt()).Limit(purgeBatch).All(ctx)
	if err == nil && len(rows) == 0 {
		rows, err = s.db.Ent().Follow.Query().Where(entfollow.FolloweeID(userID)).
			Order(entfollow.ByFollowedAt()).Limit(purgeBatch).All(ctx)
	}
	if err != nil || len(rows) == 0 {
		return false, err
	}
	followers, followees := sidesOf(rows)
	return true, s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if _, err := account.Lock(ctx, tx, slices.Concat(followers, followees)...); err != nil {
			return err
		}
		_, err := s.remove(store.Unprepared(ctx), tx, followers, followees)
		return err
	})
}
