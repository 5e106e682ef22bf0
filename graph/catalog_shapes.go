package graph

import (
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/duplicate"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/review"
)

func requested(row *ent.ShopRequest, err error) (*model.ShopRequestPayload, error) {
	refusals, err := refused(err)
	return &model.ShopRequestPayload{ShopRequest: model.ShopRequests(row)[0], UserErrors: refusals}, err
}

func requestConnection(found page.Page[ent.ShopRequest], err error) (*model.ShopRequestConnection, error) {
	edges := edgesOf(found, model.ShopRequests, func(cursor string, _ page.Place, node *model.ShopRequest) *model.ShopRequestEdge {
		return &model.ShopRequestEdge{Cursor: cursor, Node: node}
	})
	return &model.ShopRequestConnection{Edges: edges, PageInfo: pageInfo(found)}, err
}

// duplicatesOf makes one family of all the pairs' shops.
func duplicatesOf(pairs ...*duplicate.Pair) []*model.DuplicateShops {
	shops := listsOf(slice.Map(pairs, func(pair *duplicate.Pair) []*ent.Shop { return []*ent.Shop{pair.Shop, pair.Other} }), model.Shops)
	return lo.Map(pairs, func(pair *duplicate.Pair, i int) *model.DuplicateShops {
		return &model.DuplicateShops{Shop: shops[i][0], Other: shops[i][1], DistanceMeters: toMillimetre(pair.Meters)}
	})
}

// photoConnections makes one family of all the photos' blogs.
func photoConnections(pages []page.Page[review.Photo]) []*model.PhotoConnection {
	blogsOf := func(photos ...*review.Photo) []*model.Blog {
		return model.Blogs(slice.Map(photos, func(photo *review.Photo) *ent.Blog { return photo.Blog })...)
	}
	return lo.Map(nodesOf(pages, blogsOf), func(blogs []*model.Blog, i int) *model.PhotoConnection {
		edges := lo.Map(pages[i].Rows, func(photo *review.Photo, j int) *model.PhotoEdge {
			return &model.PhotoEdge{Cursor: pages[i].Kind.Cursor(pages[i].Places[j]), Node: new(media.Describe(photo.URL)), Blog: blogs[j]}
		})
		return &model.PhotoConnection{Edges: edges, PageInfo: pageInfo(pages[i])}
	})
}
