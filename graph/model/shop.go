package model

import (
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/geo"
)

// LocationIn converts the shop's location to the caller's datum.
func (s *Shop) LocationIn(datum *geo.Datum) geo.Location {
	latitude, longitude := lo.FromPtr(datum).FromWGS84(s.Latitude, s.Longitude)
	return geo.Location{Latitude: latitude, Longitude: longitude}
}
