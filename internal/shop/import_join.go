package shop

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Predecessor is a shop as another site knew it, with totals that have no rows here.
type Predecessor struct {
	Change

	Votes, AverageTenths, Sold int
}

// Join fills the empty fields of stored shops, given by ID, from their predecessors, and adds the totals to their baselines.
func (s *Service) Join(ctx context.Context, tx *outbox.Tx, predecessors map[int64]Predecessor) error {
	rows, err := tx.Ent().Shop.Query().Where(store.In(entshop.FieldID, lo.Keys(predecessors)), store.Locked).All(ctx)
	if err != nil {
		return fmt.Errorf("locking the shops that another site also has: %w", err)
	}
	for _, row := range rows {
		old := predecessors[row.ID]
		if err := s.addBaseline(ctx, tx, row, baseline{old.Votes, old.Votes * old.AverageTenths, old.Sold}); err != nil {
			return err
		}
		gaps := old.only(Record{Change: old.Change}.planFor(row, nil).taken)
		if len(row.ImageUrls) == 0 {
			gaps.ImageURLs = old.ImageURLs
		}
		if _, err := s.update(ctx, tx, row, gaps); err != nil {
			return err
		}
	}
	return nil
}
