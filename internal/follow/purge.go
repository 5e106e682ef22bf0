package follow

import (
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	entfollow "github.com/tandian/tandian/ent/follow"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// purgeBatch bounds the users who are locked at once.
const purgeBatch = 500

// erased ends the follows that have a deleted account on one side.
func (s *Service) erased(side string) feature.PersonColumn {
	return feature.PersonColumn{Name: "follows." + side, Erase: func(ctx context.Context, userID int64) (bool, error) {
		// The order keeps each read on an index, and past the rows that are deleted already.
		rows, err := s.db.Ent().Follow.Query().Where(entsql.FieldEQ(side, userID)).Order(entfollow.ByFollowedAt()).Limit(purgeBatch).All(ctx)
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
	}}
}
