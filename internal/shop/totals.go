package shop

import (
	"context"

	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// AddSold moves a shop's count of sold orders.
func (s *Service) AddSold(ctx context.Context, tx *outbox.Tx, shopID int64, orders int) error {
	tx.Drop(s.shops.Key(shopID))
	return tx.Ent().Shop.Update().Where(entshop.ID(shopID)).AddSoldCount(orders).Exec(ctx)
}

// Invalidate is for a transaction that changes these shops' rows.
func (s *Service) Invalidate(tx *outbox.Tx, ids ...int64) { tx.Drop(s.shops.Keys(ids)...) }
