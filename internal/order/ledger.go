package order

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorderstep "github.com/tandian/tandian/ent/orderstep"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

// Kind is the API's LedgerKind.
type Kind string

// The schema describes these.
const (
	KindPaid             Kind = "PAID"
	KindRefunded         Kind = "REFUNDED"
	KindRefundFailed     Kind = "REFUND_FAILED"
	KindRedeemed         Kind = "REDEEMED"
	KindRedemptionUndone Kind = "REDEMPTION_UNDONE"
)

var ledgerCursors = page.NewKind(34)

func kindOf(from, to Status) Kind {
	switch {
	case to.WasPaid() && !from.WasPaid():
		return KindPaid
	case to == Refunded:
		return KindRefunded
	case from == Refunded:
		return KindRefundFailed
	case to == Redeemed:
		return KindRedeemed
	case from == Redeemed:
		return KindRedemptionUndone
	}
	return ""
}

// book notes the money of the new steps that an order took from a status. A step of unknown time is booked with the
// payment, or else with the order.
func book(row *ent.Order, from Status, steps ...*ent.OrderStep) {
	paidAt := row.CreatedAt
	for _, step := range steps {
		kind := kindOf(from, Status(step.Status))
		from = Status(step.Status)
		if kind == "" || row.Price == 0 {
			continue
		}
		step.Kind, step.Amount, step.VoucherID, step.BookedAt = string(kind), int64(row.Price), row.VoucherID, cmp.Or(step.At, paidAt)
		if kind == KindPaid {
			paidAt = step.BookedAt
		}
	}
}

// amountsOf returns what a step adds to the figures of its day.
func amountsOf(step *ent.OrderStep) amounts {
	switch Kind(step.Kind) {
	case KindPaid:
		return amounts{paid: step.Amount}
	case KindRefunded:
		return amounts{refunded: step.Amount}
	case KindRefundFailed:
		return amounts{refunded: -step.Amount}
	case KindRedeemed:
		return amounts{redeemed: step.Amount}
	case KindRedemptionUndone:
		return amounts{redeemed: -step.Amount}
	}
	return amounts{}
}

// Entry is a line of the ledger.
type Entry struct {
	At     time.Time
	Kind   Kind
	Amount int
	Order  *ent.Order
	// Reference is nil unless the viewer may read all orders.
	Reference *string
	// By is 0 for the server, or if it is not known.
	By int64
}

// Period is a part of the ledger. From is included and To is not. ShopID may be nil.
type Period struct {
	From, To time.Time
	ShopID   *int64
}

// Ledger returns a page of the movements of money, oldest first. A manager must name their own shop.
func (s *Service) Ledger(ctx context.Context, by actor.Actor, period Period, request page.Request) (page.Page[Entry], error) {
	next, err := s.ledgerOf(ctx, by, period)
	if err != nil {
		return page.Page[Entry]{}, err
	}
	return page.List[Entry]{Kind: ledgerCursors, Select: page.Whole(next), Load: s.readEntries}.Page(ctx, by, 0, request)
}

// ledgerOf checks a period, and returns the way to select its places.
func (s *Service) ledgerOf(ctx context.Context, by actor.Actor, period Period) (func(context.Context, *page.Place, int) ([]page.Place, error), error) {
	if err := s.staff.Require(ctx, by, staff.Manager, actor.ReadSales, lo.FromPtr(period.ShopID)); err != nil {
		return nil, err
	}
	if period.From.After(period.To) {
		return nil, input.Refuse("from", "must not be later than to")
	}
	return func(ctx context.Context, after *page.Place, limit int) (places []page.Place, err error) {
		start := page.Place{Key: period.From.UnixMicro()}
		if after != nil && page.Compare(*after, start) > 0 {
			start = *after
		}
		if period.ShopID != nil {
			places, err = s.shopLedger(ctx, period, start, limit)
		} else {
			places, err = store.Select[page.Place](ctx, s.db, `SELECT booked_at AS key, id FROM order_steps
				WHERE booked_at <> 0 AND (booked_at, id) > ($1, $2) AND booked_at < $3 ORDER BY booked_at, id LIMIT $4`,
				start.Key, start.ID, period.To.UnixMicro(), limit)
		}
		if err != nil {
			return nil, fmt.Errorf("listing the ledger: %w", err)
		}
		return places, nil
	}, nil
}

// ent cannot say these, since they need a limit for each voucher.
const (
	nextOfVoucher = `FROM order_steps WHERE booked_at <> 0 AND voucher_id = offer AND (booked_at, id) > ($2, $3) AND booked_at < $4
		ORDER BY booked_at, id LIMIT $5`
	postgresEntries = `SELECT s.booked_at AS key, s.id FROM unnest($1::bigint[]) AS offers(offer),
		LATERAL (SELECT booked_at, id ` + nextOfVoucher + `) s ORDER BY 1, 2 LIMIT $5`
	sqliteEntries = `SELECT s.booked_at AS key, s.id FROM unnest($1::bigint[]) AS offers(offer)
		CROSS JOIN order_steps s ON s.id IN (SELECT id ` + nextOfVoucher + `) ORDER BY 1, 2 LIMIT $5`
)

// shopLedger merges the next entries of each of a shop's vouchers.
func (s *Service) shopLedger(ctx context.Context, period Period, start page.Place, limit int) ([]page.Place, error) {
	vouchers, err := s.vouchersOf(ctx, Filter{ShopID: period.ShopID})
	if err != nil {
		return nil, err
	}
	return store.Select[page.Place](store.Unprepared(ctx), s.db, lo.Ternary(s.db.IsPostgres(), postgresEntries, sqliteEntries),
		vouchers, start.Key, start.ID, period.To.UnixMicro(), limit)
}

// readEntries is for a list that selects only what its viewer may see.
func (s *Service) readEntries(ctx context.Context, by actor.Actor, ids []int64) ([]*Entry, error) {
	steps, err := s.db.Ent().OrderStep.Query().Where(store.In(entorderstep.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading the ledger: %w", err)
	}
	orders, err := Find(ctx, s.db, slice.Map(steps, func(step *ent.OrderStep) int64 { return step.OrderID }))
	if err != nil {
		return nil, err
	}
	byID := lo.KeyBy(steps, func(step *ent.OrderStep) int64 { return step.ID })
	return slice.Map(ids, func(id int64) *Entry {
		step := byID[id]
		entry := &Entry{At: time.UnixMicro(step.BookedAt), Kind: Kind(step.Kind), Amount: int(step.Amount), Order: orders[step.OrderID], By: step.UserID}
		if by.Can(actor.ReadOrders) {
			entry.Reference = cmp.Or(step.StrayReference, entry.Order.PaymentReference)
		}
		return entry
	}), nil
}
