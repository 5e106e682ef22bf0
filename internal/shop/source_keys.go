package shop

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// BySourceKeys returns the shops that an import stored under these keys.
func (s *Service) BySourceKeys(ctx context.Context, keys []string) (map[string]*ent.Shop, error) {
	// The statement is planned afresh, since the table may have been empty when this import began.
	rows, err := s.db.Ent().Shop.Query().Where(store.In(entshop.FieldSourceKey, keys)).All(store.Unprepared(ctx))
	if err != nil {
		return nil, fmt.Errorf("looking up imported shops: %w", err)
	}
	return lo.KeyBy(rows, func(row *ent.Shop) string { return *row.SourceKey }), nil
}

// ChangeSourceKeys gives shops, by ID, the keys under which later imports find them.
func (s *Service) ChangeSourceKeys(ctx context.Context, keys map[int64]string) error {
	if len(keys) == 0 {
		return nil
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		for _, id := range slices.Sorted(maps.Keys(keys)) {
			if err := tx.Ent().Shop.UpdateOneID(id).SetSourceKey(keys[id]).Exec(ctx); err != nil {
				return fmt.Errorf("changing a shop's source key: %w", err)
			}
		}
		return nil
	})
}
