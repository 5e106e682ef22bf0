package shop

import (
	"context"
	"fmt"
	"maps"
	"slices"

	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// AddSold moves shops' counts of sold orders, given by ID.
func (s *Service) AddSold(ctx context.Context, tx *outbox.Tx, orders map[int64]int) error {
	for _, id := range slices.Sorted(maps.Keys(orders)) {
		s.Invalidate(tx, id)
		if err := tx.Ent().Shop.Update().Where(entshop.ID(id)).AddSoldCount(orders[id]).Exec(ctx); err != nil {
			return fmt.Errorf("counting the sales of shop %d: %w", id, err)
		}
	}
	return nil
}

// Invalidate is for a transaction that changes these shops' rows.
func (s *Service) Invalidate(tx *outbox.Tx, ids ...int64) { tx.Drop(s.shops.Keys(ids)...) }
