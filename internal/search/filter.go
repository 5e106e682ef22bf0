package search

import (
	"cmp"
	"math"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/hours"
	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/search/index"
	"github.com/tandian/tandian/internal/shop"
)

// Bounds is the corners of a map.
type Bounds = index.Bounds

// Filter narrows a search. A nil field does not, nor does blank text.
type Filter struct {
	Query, Text, Area *string
	TypeID            *int64
	Near              *geo.Location
	RadiusMeters      *int
	Bounds            *Bounds
	MaxAveragePrice   *int
	MinRating         *float64
	OpenAt            *time.Time
	Tags              []string
	HasVouchers       *bool
}

func (f Filter) check() error {
	if f.MinRating != nil && !(*f.MinRating >= 0 && *f.MinRating <= 5) {
		return input.Refuse("filter.minRating", "must be from 0 to 5")
	}
	if len(f.Tags) > shop.MaxTags {
		return input.Refuse("filter.tags", "may have at most %d", shop.MaxTags)
	}
	for _, tag := range f.Tags {
		if err := input.OptionalMultiline("filter.tags", &tag, shop.MaxName); err != nil {
			return err
		}
	}
	return cmp.Or(
		input.OptionalMultiline("filter.query", f.Query, shop.MaxName),
		input.OptionalMultiline("filter.text", f.Text, shop.MaxName),
		input.OptionalMultiline("filter.area", f.Area, shop.MaxDetail),
		checkBounds("filter.bounds", f.Bounds),
		input.NotNegative("filter.maxAveragePrice", f.MaxAveragePrice))
}

// checkBounds lets a map reach the poles, although no shop can.
func checkBounds(path string, bounds *Bounds) error {
	if bounds == nil {
		return nil
	}
	isOnEarth := func(at geo.Location) bool { return math.Abs(at.Latitude) <= 90 && math.Abs(at.Longitude) <= 180 }
	if !isOnEarth(bounds.SouthWest) || !isOnEarth(bounds.NorthEast) {
		return input.Refuse(path, "must have latitudes from -90 to 90 and longitudes from -180 to 180")
	}
	if bounds.SouthWest.Latitude > bounds.NorthEast.Latitude {
		return input.Refuse(path, "has its southWest north of its northEast")
	}
	return nil
}

func (f Filter) words() string { return strings.TrimSpace(lo.FromPtr(f.Query)) }

func (f Filter) naturalOrder() Order {
	switch {
	case f.words() != "":
		return ByRelevance
	case f.Near != nil:
		return ByDistance
	}
	return Recommended
}

func (f Filter) query(zone *time.Location, radius float64) index.Query {
	const roundingError = 1e-3
	query := index.Query{
		Words: f.words(), FoldedText: fold.Text(lo.FromPtr(f.Text)), FoldedArea: fold.Text(lo.FromPtr(f.Area)),
		FoldedTags: lo.Compact(slice.Map(f.Tags, fold.Text)), TypeID: f.TypeID, Bounds: f.Bounds, Near: f.Near, RadiusMeters: radius,
		MaxPrice: f.MaxAveragePrice, MinRating: int64(lo.FromPtr(f.MinRating)*millionths + roundingError),
	}
	if query.Words != "" && f.RadiusMeters == nil {
		query.RadiusMeters = math.Inf(1)
	}
	if f.OpenAt != nil {
		query.OpenAt = new(hours.MinuteOf(*f.OpenAt, zone))
	}
	return query
}
