// Package idempotency lets a client repeat a request that creates something.
package idempotency

import (
	"bytes"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	entkey "github.com/tandian/tandian/ent/idempotencykey"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/store"
)

const maxKeyLength = 128

// Key is a user's name for one request. With a nil Client every request is new.
type Key struct {
	UserID    int64
	Operation string
	Client    *string
	Input     Input
}

// Input is a request's arguments by name. Its hash is stored for good, so never rename one. Nulls and empty lists are
// left out of the hash, so that an operation can gain optional arguments.
type Input map[string]any

// Once runs create and remembers the ID that it returns, or else returns the ID from the first time. A concurrent
// repeat waits for the first to commit. A repeat with other input is INVALID.
func (k Key) Once(ctx context.Context, tx *store.Tx, create func() (int64, error)) (int64, error) {
	if k.Client == nil {
		return create()
	}
	if err := input.Opaque("idempotencyKey", *k.Client, maxKeyLength); err != nil {
		return 0, err
	}
	hash, err := k.Input.hash()
	if err != nil {
		return 0, err
	}
	keys := tx.Ent().IdempotencyKey
	claim, err := keys.Create().
		SetUserID(k.UserID).SetOperation(k.Operation).SetClientKey(*k.Client).SetInputHash(hash).SetResultID(0).
		OnConflictColumns(entkey.FieldUserID, entkey.FieldOperation, entkey.FieldClientKey).DoNothing().ID(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return k.firstResult(ctx, tx, hash)
	}
	if err != nil {
		return 0, fmt.Errorf("claiming an idempotency key: %w", err)
	}
	result, err := create()
	if err != nil {
		return 0, err
	}
	return result, keys.Update().Where(entkey.ID(claim)).SetResultID(result).Exec(ctx)
}

func (k Key) firstResult(ctx context.Context, tx *store.Tx, hash []byte) (int64, error) {
	first, err := tx.Ent().IdempotencyKey.Query().
		Where(entkey.UserID(k.UserID), entkey.Operation(k.Operation), entkey.ClientKey(*k.Client)).Only(ctx)
	if err != nil {
		return 0, fmt.Errorf("reading an idempotency key: %w", err)
	}
	// Release 1 stored no hash, so its keys match any input.
	if len(first.InputHash) > 0 && !bytes.Equal(first.InputHash, hash) {
		return 0, input.Refuse("idempotencyKey", "was already used with other arguments; give each request its own key")
	}
	return first.ResultID, nil
}

func (in Input) hash() ([]byte, error) {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(in)) {
		value, err := json.Marshal(in[name])
		if err != nil {
			return nil, fmt.Errorf("hashing the argument %s: %w", name, err)
		}
		if text := string(value); text != "null" && text != "[]" {
			hash.Write([]byte(name + "=" + text + "\n"))
		}
	}
	return hash.Sum(nil), nil
}
