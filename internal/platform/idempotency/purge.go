package idempotency

import (
	"context"

	entidempotencykey "github.com/tandian/tandian/ent/idempotencykey"
	"github.com/tandian/tandian/internal/platform/store"
)

const purgeBatch = 1000

// Purge deletes some of a user's keys, and reports whether there may be more.
func Purge(ctx context.Context, db *store.DB, userID int64) (more bool, err error) {
	ids, err := db.Ent().IdempotencyKey.Query().Where(entidempotencykey.UserID(userID)).Limit(purgeBatch).IDs(ctx)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	return true, db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Ent().IdempotencyKey.Delete().Where(store.In(entidempotencykey.FieldID, ids)).Exec(ctx)
		return err
	})
}
