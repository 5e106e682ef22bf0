package order

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/voucher"
)

// NewOrder returns the order that a ticket becomes: UNPAID or, if there is nothing to pay, PAID.
func (s *Service) NewOrder(ticket Ticket, offer *voucher.Locked) *ent.Order {
	row := ticket.Row(lo.Ternary(offer.Price == 0, Paid, Unpaid), offer.Price)
	row.Flash, row.PayBy = voucher.IsFlash(offer.Voucher), time.Now().Add(s.ttl).UnixMicro()
	return row
}

// Place stores new orders of locked vouchers, with the stock that they take and the free ones as sold.
func (s *Service) Place(ctx context.Context, tx *outbox.Tx, offers map[int64]*voucher.Locked, rows []*ent.Order) error {
	if err := insert(ctx, tx, rows); err != nil {
		return err
	}
	tx.AfterCommit(s.updates.Announce)
	takenByVoucher, soldByShop := map[int64]int{}, map[int64]int{}
	var claims []*ent.OrderStep
	var events []Event
	for _, row := range rows {
		if StatusOf(row).IsLive() {
			takenByVoucher[row.VoucherID]++
		}
		if StatusOf(row) == Paid {
			soldByShop[offers[row.VoucherID].ShopID]++
			claims = append(claims, &ent.OrderStep{OrderID: row.ID, Status: row.Status, At: row.CreatedAt, UserID: row.BuyerID})
			events = append(events, Event{Ticket: TicketOf(row), Status: Paid, By: row.BuyerID})
		}
	}
	for id, amount := range takenByVoucher {
		if err := s.vouchers.Take(ctx, tx, offers[id], amount); err != nil {
			return fmt.Errorf("taking the stock of voucher %d: %w", id, err)
		}
	}
	if err := s.shops.AddSold(ctx, tx, soldByShop); err != nil {
		return err
	}
	if err := insertSteps(ctx, tx, claims); err != nil {
		return err
	}
	return s.Changed.Record(ctx, tx, events...)
}

// Import stores another system's orders, each with its voucher and its steps among its edges. It counts their sales,
// but moves no stock and tells nobody.
func (s *Service) Import(ctx context.Context, tx *outbox.Tx, rows []*ent.Order) error {
	zone, err := salesZone(ctx, tx)
	if err != nil {
		return err
	}
	if err := insert(ctx, tx, rows); err != nil {
		return err
	}
	var steps []*ent.OrderStep
	money, soldByShop := totals{}, map[int64]int{}
	for _, row := range rows {
		book(row, Unpaid, row.Edges.Steps...)
		steps = append(steps, row.Edges.Steps...)
		if StatusOf(row).IsSold() {
			soldByShop[row.Edges.Voucher.ShopID]++
		}
		if zone != nil {
			money.addSteps(row.Edges.Voucher.ShopID, zone, row.Edges.Steps)
		}
	}
	if err := insertSteps(ctx, tx, steps); err != nil {
		return err
	}
	if err := s.shops.AddSold(ctx, tx, soldByShop); err != nil {
		return err
	}
	return money.addToDailySales(ctx, tx.Tx)
}

// insert gives paid orders their codes. ent's bulk insert would be a new statement, and plan, for each length.
func insert(ctx context.Context, tx *outbox.Tx, rows []*ent.Order) error {
	for _, row := range rows {
		giveCode(row)
	}
	column := func(pick func(*ent.Order) int64) []int64 { return slice.Map(rows, pick) }
	_, err := tx.Exec(ctx, `
		INSERT INTO orders (id, buyer_id, voucher_id, flash, price, created_at, pay_by, status, redeem_code)
		SELECT k, buyer, voucher, f = 1, price, created, due, status, NULLIF(code, '')
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[],
			$8::text[], $9::text[]) AS o(k, buyer, voucher, f, price, created, due, status, code)`,
		column(orderID),
		column(func(o *ent.Order) int64 { return o.BuyerID }),
		column(func(o *ent.Order) int64 { return o.VoucherID }),
		column(func(o *ent.Order) int64 { return lo.Ternary[int64](o.Flash, 1, 0) }),
		column(func(o *ent.Order) int64 { return int64(o.Price) }),
		column(func(o *ent.Order) int64 { return o.CreatedAt }),
		column(func(o *ent.Order) int64 { return o.PayBy }),
		slice.Map(rows, func(o *ent.Order) string { return o.Status }),
		slice.Map(rows, func(o *ent.Order) string { return lo.FromPtr(o.RedeemCode) }))
	if err != nil {
		return fmt.Errorf("storing orders: %w", err)
	}
	return nil
}
