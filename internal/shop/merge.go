package shop

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

const (
	// mergeTurn is how long a merge runs before its request answers, or other merges get a turn.
	mergeTurn = 2 * time.Second
	// lastWriteWithin outlasts a request that still saw the shop as it was before its merge.
	lastWriteWithin = 40 * time.Second
)

// merge is a shop whose rows are yet to go to the one that took its place.
type merge struct{ ShopID int64 }

func errMerged(path string) error {
	return input.Refuse(path, "names a shop that was merged into another")
}

// OnMerge adds columns to those that a merge moves. Call it before the server starts.
func (s *Service) OnMerge(columns ...feature.ShopColumn) { s.columns = append(s.columns, columns...) }

// Merge gives all that belongs to one shop to another, and returns that. The queue finishes what takes more than a
// moment, or what a crash interrupts. It is safe to repeat.
func (s *Service) Merge(ctx context.Context, by actor.Actor, id, intoID int64) (*ent.Shop, error) {
	if err := by.Require(actor.EditCatalog); err != nil {
		return nil, err
	}
	if err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return s.beginMerge(ctx, tx, by, id, intoID) }); err != nil {
		return nil, err
	}
	turn, cancel := context.WithTimeout(ctx, 2*mergeTurn)
	defer cancel()
	_ = s.carryOver(turn, id) // The consumer meets the same failure, and logs it.
	return page.Loader[ent.Shop](s.Read).One(ctx, by, intoID)
}

// beginMerge locks both shops, so of two merges in opposite directions the second is refused.
func (s *Service) beginMerge(ctx context.Context, tx *outbox.Tx, by actor.Actor, id, intoID int64) error {
	rows, err := lock(ctx, tx, id, intoID)
	if err != nil {
		return err
	}
	old, heir := rows[id], rows[intoID]
	switch {
	case old == nil:
		return fault.Missing("id", "shop")
	case heir == nil:
		return fault.Missing("into", "shop")
	case id == intoID:
		return input.Refuse("into", "must be another shop")
	case old.MergedIntoID == intoID:
		return nil
	case old.MergedIntoID != 0:
		return errMerged("id")
	case heir.MergedIntoID != 0:
		return errMerged("into")
	case heir.Closed:
		return input.Refuse("into", "names a shop that has closed; reopen it first, or merge the other way")
	}
	if err := cmp.Or(staff.RequireOutsider(ctx, tx, by, id), staff.RequireOutsider(ctx, tx, by, intoID)); err != nil {
		return err
	}
	redirected, err := store.Select[int64](ctx, tx,
		`UPDATE shops SET merged_into_id = $2 WHERE id = $1 OR merged_into_id <> 0 AND merged_into_id = $1 RETURNING id`, id, intoID)
	if err != nil {
		return fmt.Errorf("marking a shop as merged: %w", err)
	}
	s.Invalidate(tx, redirected...)
	moved := baseline{votes: old.BaseRatingCount, tenths: old.BaseRatingTenths, sold: old.BaseSoldCount}
	if err := cmp.Or(s.addBaseline(ctx, tx, heir, moved), s.addBaseline(ctx, tx, old, baseline{-moved.votes, -moved.tenths, -moved.sold})); err != nil {
		return err
	}
	return cmp.Or(
		s.merges.Record(ctx, tx, merge{id}),
		s.merges.RecordAt(ctx, tx, time.Now().Add(lastWriteWithin), merge{id}),
		acts.Record(ctx, tx, by, acts.Act{Action: acts.ShopsMerged, Kind: ident.Shop, ID: id}))
}

// carryOver moves a batch of each column in turn, so that a shop's many blogs do not hold up its staff or its vouchers.
func (s *Service) carryOver(ctx context.Context, id int64) error {
	waiting := lo.Filter(s.columns, func(column feature.ShopColumn, _ int) bool { return column.Move != nil })
	for began := time.Now(); len(waiting) > 0; {
		if time.Since(began) > mergeTurn {
			return event.ErrUnfinished
		}
		// The heir may itself have been merged meanwhile.
		old, err := s.db.Ent().Shop.Get(ctx, id)
		if err != nil {
			return err
		}
		if waiting, err = s.moveOnce(ctx, old, waiting); err != nil {
			return err
		}
		// The vouchers have gone in the first round. Closing any earlier would have stopped their sales.
		if !old.Closed {
			if err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return s.close(ctx, tx, id) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// moveOnce returns the columns that have more to move.
func (s *Service) moveOnce(ctx context.Context, old *ent.Shop, columns []feature.ShopColumn) (unfinished []feature.ShopColumn, err error) {
	for _, column := range columns {
		more, err := outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (bool, error) {
			return column.Move(store.Unprepared(ctx), tx, old.ID, old.MergedIntoID)
		})
		if err != nil {
			return nil, fmt.Errorf("moving %s of shop %d: %w", column.Name, old.ID, err)
		}
		if more {
			unfinished = append(unfinished, column)
		}
	}
	return unfinished, nil
}

func (s *Service) close(ctx context.Context, tx *outbox.Tx, id int64) error {
	rows, err := lock(ctx, tx, id)
	if err == nil {
		_, err = s.update(ctx, tx, rows[id], Change{Closed: input.To(true)})
	}
	return err
}

func lock(ctx context.Context, tx *outbox.Tx, ids ...int64) (map[int64]*ent.Shop, error) {
	rows, err := tx.Ent().Shop.Query().Where(store.In(entshop.FieldID, ids), store.Locked).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("locking shops: %w", err)
	}
	return lo.KeyBy(rows, func(row *ent.Shop) int64 { return row.ID }), nil
}
