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
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
	"github.com/tandian/tandian/internal/voucher"
)

// DailySales is the money that moved at a shop on one day, in the minor unit.
type DailySales struct {
	Date                     time.Time
	Paid, Refunded, Redeemed float64
}

// Sales returns each shop's days in a range, both ends included. A list is nil unless the actor manages that shop.
func (s *Service) Sales(ctx context.Context, by actor.Actor, shopIDs []int64, from, to time.Time) ([][]*DailySales, error) {
	days, err := site.Days(from, to)
	if err != nil {
		return nil, err
	}
	manages, err := s.staff.Holds(ctx, by, staff.Manager, actor.ReadSales)
	if err != nil {
		return nil, err
	}
	lists := make([][]*DailySales, len(shopIDs))
	managed := lo.Filter(shopIDs, func(id int64, _ int) bool { return manages(id) })
	if len(managed) == 0 {
		return lists, nil
	}
	stored, err := storedTotals(ctx, s.db, store.In(entdailysale.FieldShopID, managed),
		entdailysale.DayGTE(from.Format(time.DateOnly)), entdailysale.DayLTE(to.Format(time.DateOnly)))
	if err != nil {
		return nil, err
	}
	for i, id := range shopIDs {
		if !manages(id) {
			continue
		}
		for _, date := range days {
			sums := stored[shopDay{id, date.Format(time.DateOnly)}]
			lists[i] = append(lists[i], &DailySales{date, float64(sums.paid), float64(sums.refunded), float64(sums.redeemed)})
		}
	}
	return lists, nil
}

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

func (t totals) add(key shopDay, more amounts) {
	sums := t[key]
	t[key] = amounts{sums.paid + more.paid, sums.refunded + more.refunded, sums.redeemed + more.redeemed}
}

// addSteps adds the money of the steps that an order took from a status. A step of unknown time counts on the day of
// the payment, or else of the order.
func (t totals) addSteps(row *ent.Order, shopID int64, zone *time.Location, from Status, steps []*ent.OrderStep) {
	price, paidAt := int64(row.Price), row.CreatedAt
	for _, step := range steps {
		to, at := Status(step.Status), cmp.Or(step.At, paidAt)
		day := shopDay{shopID, time.UnixMicro(at).In(zone).Format(time.DateOnly)}
		if to.WasPaid() && !from.WasPaid() {
			t.add(day, amounts{paid: price})
			paidAt = at
		}
		switch to {
		case Redeemed:
			t.add(day, amounts{redeemed: price})
		case Refunded:
			t.add(day, amounts{refunded: price})
		}
		from = to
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
