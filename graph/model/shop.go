package model

import (
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/hours"
	"github.com/tandian/tandian/internal/shop"
)

// LocationIn converts the shop's location to the caller's datum.
func (s *Shop) LocationIn(datum *geo.Datum) geo.Location { return s.Location().In(lo.FromPtr(datum)) }

// WeeklyHours is nil if the shop's hours are not understood.
func (s *Shop) WeeklyHours() []*hours.Span { return shop.WeeklyHours(s.Shop) }

// ShopCluster is shops that are near each other on a map.
type ShopCluster struct {
	Middle geo.Location
	Count  int
	Shop   *Shop
}

// LocationIn converts the cluster's middle to the caller's datum.
func (c *ShopCluster) LocationIn(datum *geo.Datum) geo.Location {
	return c.Middle.In(lo.FromPtr(datum))
}
