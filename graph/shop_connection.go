package graph

import (
	"math"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/page"
)

// shopConnection shapes a page of shops, with their distances from a point if there is one.
func shopConnection(found page.Page[ent.Shop], from *geo.Location) *model.ShopConnection {
	edges := edgesOf(found, model.Shops, func(cursor string, _ page.Place, node *model.Shop) *model.ShopEdge {
		edge := &model.ShopEdge{Cursor: cursor, Node: node}
		if from != nil {
			edge.DistanceMeters = new(toMillimetre(from.MetersTo(node.Location())))
		}
		return edge
	})
	return &model.ShopConnection{Edges: edges, PageInfo: pageInfo(found)}
}

func toMillimetre(meters float64) float64 { return math.Round(meters*1000) / 1000 }
