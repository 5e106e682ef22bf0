package graph

import (
	"context"
	"math"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/search"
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
	return &model.ShopConnection{Edges: edges, PageInfo: pageInfo(found), IgnoredWords: []string{}}
}

func toMillimetre(meters float64) float64 { return math.Round(meters*1000) / 1000 }

// shopClusters loads the shops that stand alone.
func (r *Resolver) shopClusters(ctx context.Context, found []search.Cluster) ([]*model.ShopCluster, error) {
	alone := lo.FilterMap(found, func(c search.Cluster, _ int) (int64, bool) { return c.ShopID, c.Count == 1 })
	shops, err := r.shops(ctx, alone)
	byID := lo.KeyBy(lo.Compact(shops), shopID)
	return slice.Map(found, func(c search.Cluster) *model.ShopCluster {
		return &model.ShopCluster{Middle: c.Location, Count: c.Count, Shop: byID[c.ShopID]}
	}), err
}

// dealEdge takes the place of a deal in a list by distance, whose key is millimetres.
func dealEdge(cursor string, place page.Place, node *model.Voucher) *model.VoucherEdge {
	return &model.VoucherEdge{Cursor: cursor, Node: node, DistanceMeters: new(float64(place.Key) / 1000)}
}
