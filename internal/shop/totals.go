package shop

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tandian/tandian/ent"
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

// baseline is imported totals that have no rows.
type baseline struct{ votes, tenths, sold int }

func (s *Service) addBaseline(ctx context.Context, tx *outbox.Tx, locked *ent.Shop, more baseline) error {
	revision, err := nextRevision(ctx, tx)
	if err != nil {
		return err
	}
	s.Invalidate(tx, locked.ID)
	rank := (locked.RatingTenths + more.tenths) * rankScale / max(locked.RatingCount+more.votes, 1)
	err = tx.Ent().Shop.Update().Where(entshop.ID(locked.ID)).SetRevision(revision).SetRatingRank(rank).
		AddBaseRatingCount(more.votes).AddRatingCount(more.votes).AddBaseRatingTenths(more.tenths).AddRatingTenths(more.tenths).
		AddBaseSoldCount(more.sold).AddSoldCount(more.sold).Exec(ctx)
	if err != nil {
		return fmt.Errorf("adding to the baselines of shop %d: %w", locked.ID, err)
	}
	return nil
}

// Invalidate is for a transaction that changes these shops' rows.
func (s *Service) Invalidate(tx *outbox.Tx, ids ...int64) { tx.Drop(s.shops.Keys(ids)...) }
