package order

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entdailysale "github.com/tandian/tandian/ent/dailysale"
	"github.com/tandian/tandian/ent/predicate"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

type shopDay struct {
	shop int64
	day  string
}

type amounts struct{ paid, refunded, redeemed int64 }

func (a amounts) String() string {
	return fmt.Sprintf("%d paid, %d refunded and %d redeemed", a.paid, a.refunded, a.redeemed)
}

// totals is rows of daily sales, or what to add to them.
type totals map[shopDay]amounts

func storedTotals(ctx context.Context, from store.Querier, conditions ...predicate.DailySale) (totals, error) {
	rows, err := from.Ent().DailySale.Query().Where(conditions...).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("reading daily sales: %w", err)
	}
	return lo.Associate(rows, func(row *ent.DailySale) (shopDay, amounts) {
		return shopDay{row.ShopID, row.Day}, amounts{row.Paid, row.Refunded, row.Redeemed}
	}), nil
}

func (a amounts) plus(more amounts) amounts {
	return amounts{a.paid + more.paid, a.refunded + more.refunded, a.redeemed + more.redeemed}
}

func (t totals) add(key shopDay, more amounts) { t[key] = t[key].plus(more) }

// addSteps adds the money of a shop's booked steps.
func (t totals) addSteps(shopID int64, zone *time.Location, steps []*ent.OrderStep) {
	for _, step := range steps {
		if step.Kind != "" {
			t.add(shopDay{shopID, time.UnixMicro(step.BookedAt).In(zone).Format(time.DateOnly)}, amountsOf(step))
		}
	}
}

// moved returns the days with any money, in the order in which their rows are locked.
func (t totals) moved() []shopDay {
	keys := lo.Keys(lo.OmitByValues(t, []amounts{{}}))
	slices.SortFunc(keys, func(a, b shopDay) int { return cmp.Or(cmp.Compare(a.shop, b.shop), cmp.Compare(a.day, b.day)) })
	return keys
}

func (t totals) addToDailySales(ctx context.Context, tx *store.Tx) error {
	for _, key := range t.moved() {
		more := t[key]
		err := tx.Ent().DailySale.Create().SetShopID(key.shop).SetDay(key.day).
			SetPaid(more.paid).SetRefunded(more.refunded).SetRedeemed(more.redeemed).
			OnConflictColumns(entdailysale.FieldShopID, entdailysale.FieldDay).
			AddPaid(more.paid).AddRefunded(more.refunded).AddRedeemed(more.redeemed).Exec(ctx)
		if err != nil {
			return fmt.Errorf("adding to the sales of shop %d on %s: %w", key.shop, key.day, err)
		}
	}
	return nil
}

// moveTotals follows a merged shop's vouchers. Their locks keep its figures still.
func (s *Service) moveTotals(ctx context.Context, tx *outbox.Tx, moves []voucher.Move) error {
	for _, move := range moves {
		old, err := tx.Ent().Shop.Get(ctx, move.From)
		if err != nil {
			return err
		}
		sold := old.SoldCount - old.BaseSoldCount
		if err := s.shops.AddSold(ctx, tx, map[int64]int{move.From: -sold, move.To: sold}); err != nil {
			return err
		}
		days, err := storedTotals(ctx, tx, entdailysale.ShopID(move.From))
		if err != nil {
			return err
		}
		if _, err := tx.Ent().DailySale.Delete().Where(entdailysale.ShopID(move.From)).Exec(ctx); err != nil {
			return err
		}
		moved := totals(lo.MapKeys(days, func(_ amounts, key shopDay) shopDay { return shopDay{move.To, key.day} }))
		if err := moved.addToDailySales(ctx, tx.Tx); err != nil {
			return err
		}
	}
	return nil
}
