package voucher

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/idempotency"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// pendingLife is how long a ticket may still become an order. It leaves room
// within the minute that the API promises.
const pendingLife = 45 * time.Second

// Ticket names an order, also before it has a row. The API's order ID is a
// signed ticket, so a buyer's place in the queue outlives Redis.
type Ticket struct {
	// Key becomes the row's ID, so a ticket can be stored only once.
	Key, Buyer, Voucher int64
	// At is when it was minted, in microseconds.
	At int64
}

func mint(buyer, voucher int64) Ticket {
	return Ticket{Key: rand.Int64() | 1, Buyer: buyer, Voucher: voucher, At: time.Now().UnixMicro()}
}

// TicketOf names an order.
func TicketOf(row *ent.Order) Ticket {
	return Ticket{row.ID, row.BuyerID, row.VoucherID, row.CreatedAt}
}

// ID is the order's ID in the API.
func (t Ticket) ID(ids *ident.Codec) string {
	return ids.Sign(ident.Order, t.Key, t.Buyer, t.Voucher, t.At)
}

// ParseTicket returns the zero Ticket, which nobody can see, for a false ID.
func ParseTicket(ids *ident.Codec, id string) Ticket {
	if n := ids.Verify(ident.Order, id); len(n) == 4 {
		return Ticket{n[0], n[1], n[2], n[3]}
	}
	return Ticket{}
}

func (t Ticket) age() time.Duration { return time.Since(time.UnixMicro(t.At)) }

func (t Ticket) order(status Status, price int) *ent.Order {
	return &ent.Order{
		ID: t.Key, BuyerID: t.Buyer, VoucherID: t.Voucher, CreatedAt: t.At,
		Flash: true, Status: string(status), History: string(status), Price: price,
	}
}

func (t Ticket) isVisibleTo(by actor.Actor) bool {
	return t.Key != 0 && (by.UserID == t.Buyer || by.Admin)
}

func orderID(row *ent.Order) int64 { return row.ID }

func (s *Service) loadOrders(ctx context.Context, ids []int64) (map[int64]*ent.Order, error) {
	return findOrders(ctx, s.db, ids)
}

func findOrders(ctx context.Context, from store.Querier, ids []int64) (map[int64]*ent.Order, error) {
	rows, err := from.Ent().Order.Query().Where(store.In(entorder.FieldID, ids)).All(ctx)
	return lo.KeyBy(rows, orderID), err
}

// Order returns nil unless the actor is its buyer or an admin.
func (s *Service) Order(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := by.RequireUser(); err != nil || !ticket.isVisibleTo(by) {
		return nil, err
	}
	row, err := s.orders.One(ctx, ticket.Key)
	if row != nil || err != nil {
		return row, err
	}
	return s.unstored(ctx, ticket)
}

// unstored answers for a ticket with no row. An overdue one is stored as FAILED
// first, so that it can never be settled late.
func (s *Service) unstored(ctx context.Context, ticket Ticket) (*ent.Order, error) {
	if ticket.age() > pendingLife {
		return s.settler.Do(ctx, queued{Ticket: ticket})
	}
	voucher, err := s.vouchers.Get(ctx, ticket.Voucher)
	if voucher == nil {
		return nil, err
	}
	return ticket.order(Pending, voucher.Price), nil
}

var orderCursors = page.NewKind(10)

func orderLists(db *store.DB) map[Status]*page.Table {
	spec := page.Spec{Table: "orders", Owner: "buyer_id", Key: "created_at", ID: "id", Where: "status <> 'FAILED'"}
	lists := map[Status]*page.Table{"": page.NewTable(db, spec)}
	for _, status := range []Status{Pending, Failed, Unpaid, Paid, Redeemed, Cancelled, Expired, RefundDue, Refunded} {
		spec.Where = "status = '" + string(status) + "'"
		lists[status] = page.NewTable(db, spec)
	}
	return lists
}

// OrdersOf returns a page of the actor's orders, newest first. An empty status
// means all but the FAILED ones, which never were orders.
func (s *Service) OrdersOf(ctx context.Context, by actor.Actor, status Status, request page.Request) (page.Page[ent.Order], error) {
	load := func(ctx context.Context, _ actor.Actor, ids []int64) ([]*ent.Order, error) {
		return scope.Once(ctx, s.orders, ids, s.orders.Load)
	}
	return page.List[ent.Order]{Kind: orderCursors, Select: s.orderLists[status].Select, Load: load}.Page(ctx, by, by.UserID, request)
}

// Buy orders an ordinary voucher.
func (s *Service) Buy(ctx context.Context, by actor.Actor, id int64, key *string) (row *ent.Order, err error) {
	if err := by.RequireUser(); err != nil {
		return nil, err
	}
	voucher, err := s.vouchers.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		once := idempotency.Key{UserID: by.UserID, Operation: "buyVoucher", Client: key, Input: idempotency.Input{"voucher": id}}
		stored, err := once.Once(ctx, tx, func() (int64, error) {
			switch {
			case voucher == nil:
				return 0, fault.Missing("id", "voucher")
			case IsFlash(voucher):
				return 0, input.Refuse("id", "is a flash sale; use seckillVoucher")
			case voucher.Withdrawn:
				return 0, fault.Refuse(fault.SaleEnded, "id", "this voucher is no longer on sale")
			}
			order := mint(by.UserID, id).order(Unpaid, voucher.Price)
			order.Flash, order.PayBy = false, s.payBy()
			return order.ID, InsertOrders(ctx, tx, []*ent.Order{order})
		})
		if err == nil {
			row, err = tx.Ent().Order.Get(ctx, stored)
		}
		return err
	})
	return row, err
}

func (s *Service) payBy() int64 { return time.Now().Add(s.orderTTL).UnixMicro() }

// InsertOrders stores new orders in one statement. It moves no stock.
func InsertOrders(ctx context.Context, tx *store.Tx, rows []*ent.Order) error {
	column := func(pick func(*ent.Order) int64) []int64 { return slice.Map(rows, pick) }
	_, err := tx.Exec(ctx, `
		INSERT INTO orders (id, buyer_id, voucher_id, flash, price, created_at, pay_by, status, history)
		SELECT k, buyer, voucher, f = 1, price, created, due, status, status
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[], $8::text[]) AS o(k, buyer, voucher, f, price, created, due, status)`,
		column(orderID),
		column(func(o *ent.Order) int64 { return o.BuyerID }),
		column(func(o *ent.Order) int64 { return o.VoucherID }),
		column(func(o *ent.Order) int64 { return int64(count(o.Flash)) }),
		column(func(o *ent.Order) int64 { return int64(o.Price) }),
		column(func(o *ent.Order) int64 { return o.CreatedAt }),
		column(func(o *ent.Order) int64 { return o.PayBy }),
		slice.Map(rows, func(o *ent.Order) string { return o.Status }))
	return err
}

func count(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
