package graph

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/samber/lo"

	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/search"
)

// location converts a point from the caller's datum. It keeps a nil.
func location(given *model.LocationInput) *geo.Location {
	if given == nil {
		return nil
	}
	latitude, longitude := lo.FromPtr(given.Datum.Value()).ToWGS84(given.Latitude, given.Longitude)
	return &geo.Location{Latitude: latitude, Longitude: longitude}
}

func changeLocation(field graphql.Omittable[*model.LocationInput]) input.Change[geo.Location] {
	return input.Change[geo.Location]{Set: field.IsSet(), Value: location(field.Value())}
}

func bounds(given *model.BoundsInput) *search.Bounds {
	if given == nil {
		return nil
	}
	return &search.Bounds{SouthWest: *location(given.SouthWest), NorthEast: *location(given.NorthEast)}
}
