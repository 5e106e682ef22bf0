package shop

import (
	"context"

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// nextRevision returns the number to store with a change that search must see.
// The clock stays locked until the commit, so whoever has read up to one
// revision has missed no lower one. Call it after locking the shops themselves.
func nextRevision(ctx context.Context, tx *outbox.Tx) (int64, error) {
	return store.SelectOne[int64](ctx, tx, `
		INSERT INTO shop_clocks (id, revision) VALUES (1, 1)
		ON CONFLICT (id) DO UPDATE SET revision = shop_clocks.revision + 1 RETURNING revision`)
}
