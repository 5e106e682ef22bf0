package graph

import (
	"github.com/99designs/gqlgen/graphql"

	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/search"
	"github.com/tandian/tandian/internal/shop"
)

// location converts a point from the caller's datum. It keeps a nil.
func location(given *model.LocationInput) *shop.Location {
	if given == nil {
		return nil
	}
	latitude, longitude := orZero(given.Datum.Value()).ToWGS84(given.Latitude, given.Longitude)
	return &shop.Location{Latitude: latitude, Longitude: longitude}
}

func changeLocation(field graphql.Omittable[*model.LocationInput]) input.Change[shop.Location] {
	return input.Change[shop.Location]{Set: field.IsSet(), Value: location(field.Value())}
}

func bounds(given *model.BoundsInput) *search.Bounds {
	if given == nil {
		return nil
	}
	return &search.Bounds{SouthWest: *location(given.SouthWest), NorthEast: *location(given.NorthEast)}
}
