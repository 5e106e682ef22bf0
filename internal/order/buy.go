package order

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/idempotency"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

// Buy orders an ordinary voucher.
func (s *Service) Buy(ctx context.Context, by actor.Actor, voucherID int64, key *string) (row *ent.Order, err error) {
	if err := by.RequireActive(); err != nil {
		return nil, err
	}
	once := idempotency.Key{
		UserID: by.UserID, Operation: "buyVoucher", Client: key, Input: idempotency.Input{"voucher": voucherID},
	}
	err = s.inTurn(ctx, voucherID, func(ctx context.Context, tx *outbox.Tx) error {
		id, err := once.Once(ctx, tx.Tx, func() (int64, error) { return s.buy(ctx, tx, newTicket(by.UserID, voucherID)) })
		if err == nil {
			row, err = tx.Ent().Order.Get(ctx, id)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return row, nil
}

func (s *Service) buy(ctx context.Context, tx *outbox.Tx, ticket Ticket) (int64, error) {
	offer, err := voucher.LockOne(ctx, tx, ticket.Voucher)
	switch {
	case err != nil:
		return 0, err
	case voucher.IsFlash(offer.Voucher):
		return 0, input.Refuse("id", "is a flash sale; use seckillVoucher")
	case !offer.IsSelling(time.Now()):
		return 0, fault.Refuse(fault.SaleEnded, "id", "this voucher is no longer on sale")
	}
	if err := checkLimit(ctx, tx, offer, ticket.Buyer); err != nil {
		return 0, err
	}
	return ticket.Key, s.place(ctx, tx, map[int64]*voucher.Locked{offer.ID: offer}, []*ent.Order{s.newOrder(ticket, offer)})
}

// checkLimit also counts the orders of the buyer's earlier accounts, so that signing up again resets nothing.
func checkLimit(ctx context.Context, tx *outbox.Tx, offer *voucher.Locked, buyerID int64) error {
	limit := voucher.LimitPerUser(offer.Voucher)
	if limit == nil {
		return nil
	}
	buyers, err := account.FormerIDs(ctx, tx, buyerID)
	if err != nil {
		return err
	}
	held, err := tx.Ent().Order.Query().Where(entorder.BuyerIDIn(append(buyers, buyerID)...), entorder.VoucherID(offer.ID),
		entorder.StatusIn(string(Unpaid), string(Paid), string(Redeemed))).Count(ctx)
	if err != nil {
		return fmt.Errorf("counting a buyer's orders: %w", err)
	}
	if held >= *limit {
		return fault.Refuse(fault.LimitReached, "id", "one person may have at most %d of this voucher", *limit)
	}
	return nil
}

// newOrder returns the order that a ticket becomes: UNPAID or, if there is nothing to pay, PAID.
func (s *Service) newOrder(ticket Ticket, offer *voucher.Locked) *ent.Order {
	row := ticket.row(lo.Ternary(offer.Price == 0, Paid, Unpaid), offer.Price, voucher.IsFlash(offer.Voucher))
	row.PayBy = time.Now().Add(s.ttl).UnixMicro()
	if statusOf(row) == Paid {
		row.RedeemCode = new(newCode())
	}
	return row
}

// place stores new orders of locked vouchers, with the stock that they take and the free ones as sold.
func (s *Service) place(ctx context.Context, tx *outbox.Tx, offers map[int64]*voucher.Locked, rows []*ent.Order) error {
	if err := Insert(ctx, tx.Tx, rows); err != nil {
		return err
	}
	takenByVoucher, soldByShop := map[int64]int{}, map[int64]int{}
	var claims []Event
	for _, row := range rows {
		if statusOf(row).IsLive() {
			if err := offers[row.VoucherID].FixTerms(ctx, tx); err != nil {
				return err
			}
		}
		if row.Flash && statusOf(row).IsLive() {
			takenByVoucher[row.VoucherID]++
		}
		if statusOf(row) == Paid {
			soldByShop[offers[row.VoucherID].ShopID]++
			claims = append(claims, Event{Ticket: TicketOf(row), Status: Paid, By: row.BuyerID})
		}
	}
	for id, amount := range takenByVoucher {
		if err := s.vouchers.TakeStock(ctx, tx, offers[id], amount); err != nil {
			return fmt.Errorf("taking the stock of voucher %d: %w", id, err)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(soldByShop)) {
		if err := s.shops.AddSold(ctx, tx, id, soldByShop[id]); err != nil {
			return err
		}
	}
	return s.Changed.Record(ctx, tx, claims...)
}

// Insert stores new orders in one statement, and moves no stock. An order that comes with a code is a free one: it is
// paid now, and has no money to book. ent's bulk insert would be a new statement, and plan, for each length.
func Insert(ctx context.Context, tx *store.Tx, rows []*ent.Order) error {
	now := currentTime()
	column := func(pick func(*ent.Order) int64) []int64 { return slice.Map(rows, pick) }
	_, err := tx.Exec(ctx, `
		INSERT INTO orders (id, buyer_id, voucher_id, flash, price, created_at, pay_by, status, history,
			redeem_code, paid_at, booked_status)
		SELECT k, buyer, voucher, f = 1, price, created, due, status, status,
			NULLIF(code, ''), CASE WHEN code <> '' THEN $10::timestamptz END, CASE WHEN code <> '' THEN status ELSE '' END
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[],
			$8::text[], $9::text[]) AS o(k, buyer, voucher, f, price, created, due, status, code)`,
		column(orderID),
		column(func(o *ent.Order) int64 { return o.BuyerID }),
		column(func(o *ent.Order) int64 { return o.VoucherID }),
		column(func(o *ent.Order) int64 { return int64(oneIf(o.Flash)) }),
		column(func(o *ent.Order) int64 { return int64(o.Price) }),
		column(func(o *ent.Order) int64 { return o.CreatedAt }),
		column(func(o *ent.Order) int64 { return o.PayBy }),
		slice.Map(rows, func(o *ent.Order) string { return o.Status }),
		slice.Map(rows, func(o *ent.Order) string { return lo.FromPtr(o.RedeemCode) }),
		now)
	if err != nil {
		return fmt.Errorf("storing orders: %w", err)
	}
	for _, row := range rows {
		if row.RedeemCode != nil {
			row.PaidAt = &now
		}
	}
	return nil
}

func oneIf(condition bool) int { return lo.Ternary(condition, 1, 0) }

// currentTime has the precision that both databases keep.
func currentTime() time.Time { return time.Now().Truncate(time.Microsecond) }
