package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/search/index"
)

const maxFacets = 50

type (
	// Facet is a tag or an area, and how many of the shops have it.
	Facet = index.Facet
	// Cluster is the shops in one cell of a map.
	Cluster = index.Cluster
)

// TypeFacet is a type, and how many of the shops are of it.
type TypeFacet struct {
	Type  *ent.ShopType
	Count int
}

// Facets counts the shops that pass a filter. Each list has the largest, in falling order.
type Facets struct {
	TotalCount  int
	Types       []*TypeFacet
	Tags, Areas []*Facet
}

// Facets counts what Shops would list.
func (s *Service) Facets(ctx context.Context, by actor.Actor, filter Filter) (*Facets, error) {
	search, err := s.begin(ctx, by, filter)
	if err != nil {
		return nil, err
	}
	counts := search.Facets()
	types, err := s.shops.Types(ctx)
	if err != nil {
		return nil, err
	}
	byType := lo.FilterMap(types, func(row *ent.ShopType, _ int) (*TypeFacet, bool) {
		return &TypeFacet{row, counts.ByType[row.ID]}, counts.ByType[row.ID] > 0
	})
	slices.SortStableFunc(byType, func(a, b *TypeFacet) int { return cmp.Compare(b.Count, a.Count) })
	return &Facets{
		TotalCount: counts.Total, Types: lo.Slice(byType, 0, maxFacets),
		Tags: lo.ToSlicePtr(lo.Slice(counts.Tags, 0, maxFacets)), Areas: lo.ToSlicePtr(lo.Slice(counts.Areas, 0, maxFacets)),
	}, nil
}

// Clusters groups what Shops would list by where it is on the filter's map.
func (s *Service) Clusters(ctx context.Context, by actor.Actor, filter Filter) ([]Cluster, error) {
	if filter.Bounds == nil {
		return nil, input.Refuse("filter.bounds", "must be given")
	}
	search, err := s.begin(ctx, by, filter)
	if err != nil {
		return nil, err
	}
	return search.Clusters(), nil
}

// Centre is where a map should open, or nil if there are no shops.
func (s *Service) Centre(ctx context.Context, by actor.Actor) (*geo.Location, error) {
	err := s.awaitCatchUp(ctx, by)
	return s.index.Centre(), err
}
