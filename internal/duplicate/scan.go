package duplicate

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

const (
	nearMeters = 50
	scanBatch  = 1000
	// maxPairs bounds one shop's pairs, where a file has put thousands of shops on one point.
	maxPairs = 20
	// minContained keeps "Bar" from being like every name that has it: four letters, or two Chinese characters.
	minContained = 4
)

// catchUp reports whether the pairs follow every change. If time runs out first, it leaves the rest to the job.
func (s *Service) catchUp(ctx context.Context) (current bool, err error) {
	for began := time.Now(); !current && err == nil; {
		if time.Since(began) > scanWait {
			s.behind.Raise()
			break
		}
		current, err = outbox.Result(ctx, s.writer, scan)
	}
	return current, err
}

// scan finds afresh the pairs of the next shops that have changed, and reports whether those were the last.
func scan(ctx context.Context, tx *outbox.Tx) (last bool, err error) {
	ctx = store.Unprepared(ctx)
	seen, err := store.SelectOne[*ent.PairScan](ctx, tx, `
		INSERT INTO pair_scans (id, revision, row_id) VALUES (1, 0, 0) ON CONFLICT (id) DO UPDATE SET row_id = pair_scans.row_id
		RETURNING revision, row_id`)
	if err != nil {
		return false, fmt.Errorf("locking the scan for duplicates: %w", err)
	}
	changed, err := tx.Ent().Shop.Query().Where(func(shops *entsql.Selector) {
		shops.Where(entsql.CompositeGT(shops.Columns(entshop.FieldRevision, entshop.FieldID), seen.Revision, seen.RowID))
	}).Order(entshop.ByRevision(), entshop.ByID()).Limit(scanBatch).All(ctx)
	if err != nil || len(changed) == 0 {
		return true, err
	}
	around, err := shop.Around(ctx, tx, slice.Map(changed, shop.LocationOf), nearMeters)
	if err != nil {
		return false, err
	}
	ids := slice.Map(changed, func(row *ent.Shop) int64 { return row.ID })
	if _, err := tx.Exec(ctx, `DELETE FROM shop_pairs WHERE NOT apart AND (shop_id = ANY($1) OR other_id = ANY($1))`, ids); err != nil {
		return false, err
	}
	older, newer := pairsOf(candidates(changed), candidates(around))
	_, err = tx.Exec(ctx, `INSERT INTO shop_pairs (shop_id, other_id) SELECT a, b FROM unnest($1::bigint[], $2::bigint[]) AS pairs(a, b)
		WHERE true ON CONFLICT DO NOTHING`, older, newer)
	if err != nil {
		return false, err
	}
	reached := changed[len(changed)-1]
	return len(changed) < scanBatch, tx.Ent().PairScan.Update().SetRevision(reached.Revision).SetRowID(reached.ID).Exec(ctx)
}

// candidate is an open shop, whose name has been folded and has lost its spaces and punctuation.
type candidate struct {
	id   int64
	name string
	at   geo.Location
}

func candidates(rows []*ent.Shop) []candidate {
	return lo.FilterMap(rows, func(row *ent.Shop, _ int) (candidate, bool) {
		name := cmp.Or(strings.Join(fold.Words(row.Name), ""), row.Name)
		return candidate{row.ID, name, shop.LocationOf(row)}, !row.Closed && row.MergedIntoID == 0
	})
}

func pairsOf(changed, around []candidate) (older, newer []int64) {
	for _, one := range changed {
		box, found := one.at.BoxAround(nearMeters), 0
		for _, other := range around {
			isInBand := other.at.Latitude >= box.South && other.at.Latitude <= box.North
			if !isInBand || other.id == one.id || !areAlike(one.name, other.name) || one.at.MetersTo(other.at) > nearMeters {
				continue
			}
			older, newer = append(older, min(one.id, other.id)), append(newer, max(one.id, other.id))
			if found++; found == maxPairs {
				break
			}
		}
	}
	return older, newer
}

// areAlike holds if one name is the other, or is part of it, as "Joe's Pizza" is of "Joe's Pizza Broadway".
func areAlike(one, other string) bool {
	if len(one) > len(other) {
		one, other = other, one
	}
	return one == other || len(one) >= minContained && strings.Contains(other, one)
}
