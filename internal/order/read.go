package order

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/ent/predicate"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

func orderID(row *ent.Order) int64 { return row.ID }

// Find returns the stored orders among some row IDs, whoever may see them.
func Find(ctx context.Context, from store.Querier, ids []int64) (map[int64]*ent.Order, error) {
	if len(ids) == 0 {
		return map[int64]*ent.Order{}, nil
	}
	rows, err := from.Ent().Order.Query().Where(store.In(entorder.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading orders: %w", err)
	}
	return lo.KeyBy(rows, orderID), nil
}

// Stored returns a ticket's row, or nil.
func (s *Service) Stored(ctx context.Context, ticket Ticket) (*ent.Order, error) {
	return s.orders.One(ctx, ticket.Key)
}

// Read returns an order for each row ID, or nil unless the actor may see it.
func (s *Service) Read(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Order, error) {
	rows, err := s.readListed(ctx, by, ids)
	for i, row := range rows {
		if row != nil && !TicketOf(row).isVisibleTo(by) {
			rows[i] = nil
		}
	}
	return rows, err
}

// readListed is for a list that selects only what its viewer may see.
func (s *Service) readListed(ctx context.Context, _ actor.Actor, ids []int64) ([]*ent.Order, error) {
	return scope.Once(ctx, s.orders, ids, s.orders.Load)
}

// Order returns nil unless the actor may see it.
func (s *Service) Order(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := by.RequireUser(); err != nil || !ticket.isVisibleTo(by) {
		return nil, err
	}
	return s.find(ctx, ticket)
}

// find returns a ticket's order, which is PENDING if it has no row.
func (s *Service) find(ctx context.Context, ticket Ticket) (*ent.Order, error) {
	row, err := s.Stored(ctx, ticket)
	if row != nil || err != nil {
		return row, err
	}
	sale, err := s.vouchers.Get(ctx, ticket.Voucher)
	if sale == nil {
		return nil, err
	}
	if !ticket.IsOverdue() {
		return ticket.Row(Pending, sale.Price), nil
	}
	// An overdue ticket is stored as FAILED, so that it can never be settled late.
	err = s.changeOrders(ctx, ticket.Voucher, func(ctx context.Context, c *change) (err error) {
		if row, err = store.Found(c.tx.Ent().Order.Get(ctx, ticket.Key)); row != nil || err != nil {
			return err
		}
		row = ticket.Row(Failed, sale.Price)
		return s.Place(ctx, c.tx, nil, []*ent.Order{row})
	})
	return row, err
}

var buyerCursors = page.NewKind(10)

// Own returns a page of the actor's orders, newest first.
func (s *Service) Own(ctx context.Context, by actor.Actor, statuses []Status, request page.Request) (page.Page[ent.Order], error) {
	wanted := inStatuses(statuses)
	wanted.few = []predicate.Order{entorder.BuyerID(by.UserID)}
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		wanted.below = lo.FromPtrOr(after, wanted.below)
		return s.selectFew(store.Unprepared(ctx), wanted, limit)
	}
	return page.List[ent.Order]{Kind: buyerCursors, Select: page.Whole(next), Load: s.Read}.Page(ctx, by, 0, request)
}

// Live returns the actor's newest live order of each voucher, or nil.
func (s *Service) Live(ctx context.Context, by actor.Actor, voucherIDs []int64) ([]*ent.Order, error) {
	if by.IsGuest() {
		return make([]*ent.Order, len(voucherIDs)), nil
	}
	rows, err := s.db.Ent().Order.Query().Where(entorder.BuyerID(by.UserID), store.In(entorder.FieldVoucherID, voucherIDs),
		entorder.StatusIn(string(Unpaid), string(Paid), string(Redeemed))).Order(entorder.ByCreatedAt()).All(store.Unprepared(ctx))
	if err != nil {
		return nil, fmt.Errorf("finding a buyer's live orders: %w", err)
	}
	newest := lo.KeyBy(rows, func(row *ent.Order) int64 { return row.VoucherID })
	return slice.Map(voucherIDs, func(id int64) *ent.Order { return newest[id] }), nil
}

// HaveRedeemed reports which of the people have redeemed a voucher at the shop beside them.
func (s *Service) HaveRedeemed(ctx context.Context, userIDs, shopIDs []int64) ([]bool, error) {
	return store.Select[bool](ctx, s.db, `
		SELECT (SELECT count(*) FROM orders WHERE buyer_id = u AND status = 'REDEEMED'
			AND (SELECT shop_id FROM vouchers WHERE vouchers.id = voucher_id) = s) > 0
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS asked(u, s, place) ORDER BY place`,
		userIDs, shopIDs, lo.RangeFrom(int64(0), len(userIDs)))
}

// PaymentReference returns nil unless the actor may read all orders.
func PaymentReference(by actor.Actor, row *ent.Order) *string {
	return lo.Ternary(by.Can(actor.ReadOrders), row.PaymentReference, nil)
}
