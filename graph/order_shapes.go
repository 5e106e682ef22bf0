package graph

import (
	"context"
	"slices"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

func (r *Resolver) ticket(id string) order.Ticket { return order.ParseTicket(r.app.IDs, id) }

// orders loads orders by row, for their buyer or an admin.
func (r *Resolver) orders(ctx context.Context, ids []int64) ([]*model.Order, error) {
	return load(ctx, r.app.Orders.Read, model.Orders, ids)
}

func orderConnection(found page.Page[ent.Order], err error) (*model.OrderConnection, error) {
	if err != nil {
		return nil, err
	}
	return &model.OrderConnection{Edges: edgesOf(found, model.Orders, orderEdge), PageInfo: pageInfo(found)}, nil
}

// listsOf makes one family of the rows of many lists, and returns each list's share. It keeps a nil list.
func listsOf[Row, N any](lists [][]*Row, family func(...*Row) []*N) [][]*N {
	nodes := family(slices.Concat(lists...)...)
	return slice.Map(lists, func(rows []*Row) (share []*N) {
		if rows != nil {
			share, nodes = nodes[:len(rows)], nodes[len(rows):]
		}
		return share
	})
}
