package graph

import (
	"context"
	"time"

	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

type edgeMaker[N, E any] func(cursor string, place page.Place, node *N) *E

// edgesOf leaves out an item that was deleted since the page was cut.
func edgesOf[N, E any](p page.Page, nodes []*N, edge edgeMaker[N, E]) []*E {
	edges := make([]*E, 0, len(nodes))
	for i, node := range nodes {
		if node != nil {
			edges = append(edges, edge(p.Kind.Cursor(p.Places[i]), p.Places[i], node))
		}
	}
	return edges
}

func pageInfo(p page.Page) *model.PageInfo {
	info := &model.PageInfo{HasNextPage: p.HasNext, HasPreviousPage: p.HasPrevious}
	if len(p.Places) > 0 {
		info.StartCursor, info.EndCursor = new(p.Kind.Cursor(p.Places[0])), new(p.Kind.Cursor(p.Places[len(p.Places)-1]))
	}
	return info
}

// connections loads the items of many pages at once.
func connections[N, E, C any](ctx context.Context, pages []page.Page, load loader[N], edge edgeMaker[N, E],
	connection func([]*E, *model.PageInfo) *C,
) ([]*C, error) {
	nodes, err := loadLists(ctx, slice.Map(pages, page.Page.IDs), load)
	if err != nil {
		return nil, err
	}
	all := make([]*C, len(pages))
	for i, p := range pages {
		all[i] = connection(edgesOf(p, nodes[i], edge), pageInfo(p))
	}
	return all, nil
}

func (r *Resolver) blogLists(ctx context.Context, list *page.List, owners []int64, request page.Request) ([]*model.BlogConnection, error) {
	pages, err := list.Pages(ctx, owners, request)
	if err != nil {
		return nil, err
	}
	all, err := connections(ctx, pages, r.blogs, blogEdge, func(edges []*model.BlogEdge, info *model.PageInfo) *model.BlogConnection {
		return &model.BlogConnection{Edges: edges, PageInfo: info, List: list}
	})
	for i, connection := range all {
		connection.Owner = owners[i]
	}
	return model.Family(all), err
}

func (r *Resolver) followLists(ctx context.Context, list *page.List, owners []int64, request page.Request) ([]*model.FollowConnection, error) {
	pages, err := list.Pages(ctx, owners, request)
	if err != nil {
		return nil, err
	}
	all, err := connections(ctx, pages, r.users, followEdge, func(edges []*model.FollowEdge, info *model.PageInfo) *model.FollowConnection {
		return &model.FollowConnection{Edges: edges, PageInfo: info}
	})
	var edges []*model.FollowEdge
	for i, connection := range all {
		for _, edge := range connection.Edges {
			edge.Opposite = follow.Pair{Follower: edge.Node.ID, Followee: owners[i]}
			if list == r.app.Follows.Followers {
				edge.Opposite = follow.Pair{Follower: owners[i], Followee: edge.Node.ID}
			}
		}
		edges = append(edges, connection.Edges...)
	}
	model.Family(edges)
	return all, err
}

func blogEdge(cursor string, _ page.Place, node *model.Blog) *model.BlogEdge {
	return &model.BlogEdge{Cursor: cursor, Node: node}
}

func userEdge(cursor string, _ page.Place, node *model.User) *model.UserEdge {
	return &model.UserEdge{Cursor: cursor, Node: node}
}

func followEdge(cursor string, place page.Place, node *model.User) *model.FollowEdge {
	return &model.FollowEdge{Cursor: cursor, Node: node, FollowedAt: time.UnixMicro(place.Key)}
}

func likerEdge(cursor string, place page.Place, node *model.User) *model.LikerEdge {
	return &model.LikerEdge{Cursor: cursor, Node: node, LikedAt: time.UnixMicro(place.Key)}
}

func commentEdge(cursor string, _ page.Place, node *model.Comment) *model.CommentEdge {
	return &model.CommentEdge{Cursor: cursor, Node: node}
}

func voucherEdge(cursor string, _ page.Place, node *model.Voucher) *model.VoucherEdge {
	return &model.VoucherEdge{Cursor: cursor, Node: node}
}

func orderEdge(cursor string, _ page.Place, node *model.Order) *model.OrderEdge {
	return &model.OrderEdge{Cursor: cursor, Node: node}
}
