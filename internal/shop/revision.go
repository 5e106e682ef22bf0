package shop

import (
	"context"
	"fmt"

	entshop "github.com/tandian/tandian/ent/shop"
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

// Revision returns the number of the latest committed change to any shop or type.
func (s *Service) Revision(ctx context.Context) (int64, error) {
	clock, err := store.Found(s.db.Ent().ShopClock.Get(ctx, 1))
	if err != nil {
		return 0, fmt.Errorf("reading the shop clock: %w", err)
	}
	if clock == nil {
		return 0, nil
	}
	return clock.Revision, nil
}

// Reindex has search read a locked shop again.
func Reindex(ctx context.Context, tx *outbox.Tx, id int64) error {
	revision, err := nextRevision(ctx, tx)
	if err != nil {
		return err
	}
	return tx.Ent().Shop.Update().Where(entshop.ID(id)).SetRevision(revision).Exec(ctx)
}
