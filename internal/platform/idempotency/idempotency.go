// Package idempotency lets a client repeat a request that creates something.
package idempotency

import (
	"context"

	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/store"
)

const maxKeyLength = 128

// Key is a user's name for one request. With a nil Client every request is new.
type Key struct {
	UserID    int64
	Operation string
	Client    *string
}

// Once runs create and remembers the ID that it returns, or else returns the ID
// from the first time. A concurrent repeat waits for the first to commit.
func (k Key) Once(ctx context.Context, tx *store.Tx, create func() (int64, error)) (int64, error) {
	if k.Client == nil {
		return create()
	}
	if err := input.Text("idempotencyKey", *k.Client, maxKeyLength); err != nil {
		return 0, err
	}
	// The empty update makes a conflict return the first row.
	claim, err := store.SelectOne[struct{ ID, Result int64 }](ctx, tx, `
		INSERT INTO idempotency_keys (user_id, operation, client_key, result_id) VALUES ($1, $2, $3, 0)
		ON CONFLICT (user_id, operation, client_key) DO UPDATE SET user_id = excluded.user_id
		RETURNING id, result_id AS result`, k.UserID, k.Operation, *k.Client)
	if err != nil || claim.Result != 0 {
		return claim.Result, err
	}
	result, err := create()
	if err != nil {
		return 0, err
	}
	_, err = tx.Exec(ctx, `UPDATE idempotency_keys SET result_id = $1 WHERE id = $2`, result, claim.ID)
	return result, err
}
