package model

import (
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/shop"
)

// LocationIn converts the shop's location to the caller's datum.
func (s *Shop) LocationIn(datum *geo.Datum) shop.Location {
	latitude, longitude := lo.FromPtr(datum).FromWGS84(s.Latitude, s.Longitude)
	return shop.Location{Latitude: latitude, Longitude: longitude}
}
