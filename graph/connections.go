package graph

import (
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

// edgeMaker makes the edge to the node at a place.
type edgeMaker[N, E any] func(cursor string, place page.Place, node *N) *E

// edgesOf returns the edges of one page, whose rows become a family.
func edgesOf[Row, N, E any](found page.Page[Row], family func(...*Row) []*N, edge edgeMaker[N, E]) []*E {
	return edgesTo(found, family(found.Rows...), edge)
}

func edgesTo[Row, N, E any](found page.Page[Row], nodes []*N, edge edgeMaker[N, E]) []*E {
	return lo.Map(found.Places, func(place page.Place, i int) *E { return edge(found.Kind.Cursor(place), place, nodes[i]) })
}

func pageInfo[Row any](found page.Page[Row]) *model.PageInfo {
	info := &model.PageInfo{HasNextPage: found.HasNext, HasPreviousPage: found.HasPrevious}
	if len(found.Places) > 0 {
		info.StartCursor = new(found.Kind.Cursor(found.Places[0]))
		info.EndCursor = new(found.Kind.Cursor(found.Places[len(found.Places)-1]))
	}
	return info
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

func nodesOf[Row, N any](pages []page.Page[Row], family func(...*Row) []*N) [][]*N {
	return listsOf(slice.Map(pages, func(found page.Page[Row]) []*Row { return found.Rows }), family)
}

// connections shapes many pages, whose rows become one family.
func connections[Row, N, E, C any](pages []page.Page[Row], family func(...*Row) []*N, edge edgeMaker[N, E],
	connection func([]*E, *model.PageInfo) *C,
) []*C {
	return lo.Map(nodesOf(pages, family), func(nodes []*N, i int) *C {
		return connection(edgesTo(pages[i], nodes, edge), pageInfo(pages[i]))
	})
}

// blogConnections shapes a page for each owner. count is called only if totalCount is asked for.
func blogConnections(pages []blog.Page, owners []int64, count model.Counter) []*model.BlogConnection {
	all := connections(pages, model.Blogs, blogEdge, func(edges []*model.BlogEdge, info *model.PageInfo) *model.BlogConnection {
		return &model.BlogConnection{Edges: edges, PageInfo: info, Count: count}
	})
	for i, connection := range all {
		connection.Owner = owners[i]
	}
	return model.Family(all)
}

// followConnections shapes a page for each owner. opposite names the follow that followsBack asks about.
func followConnections(pages []follow.Page, owners []int64, opposite func(owner, listed int64) follow.Pair,
) []*model.FollowConnection {
	all := connections(pages, model.Users, followEdge, func(edges []*model.FollowEdge, info *model.PageInfo) *model.FollowConnection {
		return &model.FollowConnection{Edges: edges, PageInfo: info}
	})
	var edges []*model.FollowEdge
	for i, connection := range all {
		for _, edge := range connection.Edges {
			edge.Opposite = opposite(owners[i], edge.Node.ID)
		}
		edges = append(edges, connection.Edges...)
	}
	model.Family(edges)
	return all
}

func hotBlogConnection(found blog.Page) *model.HotBlogConnection {
	return &model.HotBlogConnection{Edges: edgesOf(found, model.Blogs, blogEdge), PageInfo: pageInfo(found)}
}

func userConnection(edges []*model.UserEdge, info *model.PageInfo) *model.UserConnection {
	return &model.UserConnection{Edges: edges, PageInfo: info}
}

func commentConnection(edges []*model.CommentEdge, info *model.PageInfo) *model.CommentConnection {
	return &model.CommentConnection{Edges: edges, PageInfo: info}
}

func voucherConnection(edges []*model.VoucherEdge, info *model.PageInfo) *model.VoucherConnection {
	return &model.VoucherConnection{Edges: edges, PageInfo: info}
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
