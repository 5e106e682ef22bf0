package graph

import (
	"context"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

func (r *Resolver) ticket(id string) order.Ticket { return order.ParseTicket(r.app.IDs, id) }

// orders loads orders by row, for their buyer or an admin.
func (r *Resolver) orders(ctx context.Context, ids []int64) ([]*model.Order, error) {
	return load(ctx, r.app.Orders.Read, model.Orders, ids)
}

func (r *Resolver) histories(ctx context.Context, orders []*model.Order) ([]order.History, error) {
	return r.app.Orders.Histories(ctx, actor.From(ctx), slice.Map(orders, func(o *model.Order) *ent.Order { return o.Order }))
}

func (r *Resolver) history(ctx context.Context, obj *model.Order) (order.History, error) {
	return model.Together(ctx, obj, func(orders []*model.Order) ([]order.History, error) { return r.histories(ctx, orders) })
}

func orderConnection(found page.Page[ent.Order], err error) (*model.OrderConnection, error) {
	if err != nil {
		return nil, err
	}
	return &model.OrderConnection{Edges: edgesOf(found, model.Orders, orderEdge), PageInfo: pageInfo(found)}, nil
}

func orderStatuses(given []model.OrderStatus) []order.Status {
	return slice.Map(given, func(status model.OrderStatus) order.Status { return order.Status(status) })
}
