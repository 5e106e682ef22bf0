package order

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/store"
)

func orderID(row *ent.Order) int64 { return row.ID }

func findOrders(ctx context.Context, from store.Querier, ids []int64) (map[int64]*ent.Order, error) {
	rows, err := from.Ent().Order.Query().Where(store.In(entorder.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading orders: %w", err)
	}
	return lo.KeyBy(rows, orderID), nil
}

// Read returns an order for each row ID, or nil unless the actor is its buyer or an admin.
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

// Order returns nil unless the actor is its buyer or an admin.
func (s *Service) Order(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := by.RequireUser(); err != nil || !ticket.isVisibleTo(by) {
		return nil, err
	}
	return s.find(ctx, ticket)
}

// find returns a ticket's order, which is PENDING if it has no row. An overdue ticket is stored as FAILED first, so
// that it can never be settled late.
func (s *Service) find(ctx context.Context, ticket Ticket) (*ent.Order, error) {
	row, err := s.orders.One(ctx, ticket.Key)
	if row != nil || err != nil {
		return row, err
	}
	sale, err := s.vouchers.Get(ctx, ticket.Voucher)
	if sale == nil {
		return nil, err
	}
	if ticket.isOverdue() {
		return s.settler.Do(ctx, ticket.Voucher, queued{Ticket: ticket})
	}
	return ticket.row(Pending, sale.Price, true), nil
}

var buyerCursors = page.NewKind(10)

func buyerLists(db *store.DB) map[Status]*page.Table {
	spec := page.Spec{Table: "orders", Owner: "buyer_id", Key: "created_at", ID: "id", Where: "status <> 'FAILED'"}
	lists := map[Status]*page.Table{"": page.NewTable(db, spec)}
	for _, status := range append([]Status{Pending, Failed}, placedStatuses...) {
		spec.Where = "status = '" + string(status) + "'"
		lists[status] = page.NewTable(db, spec)
	}
	return lists
}

// Own returns a page of the actor's orders, newest first. An empty status means all but the FAILED ones, which never
// were orders.
func (s *Service) Own(ctx context.Context, by actor.Actor, status Status, request page.Request) (page.Page[ent.Order], error) {
	list := page.List[ent.Order]{Kind: buyerCursors, Select: s.byStatus[status].Select, Load: s.Read}
	return list.Page(ctx, by, by.UserID, request)
}

// PaymentReference returns nil unless the actor is an admin.
func PaymentReference(by actor.Actor, row *ent.Order) *string {
	return lo.Ternary(by.Admin, row.PaymentReference, nil)
}
