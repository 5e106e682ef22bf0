package graph

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/samber/lo"

	"github.com/tandian/tandian/graph/model"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/search"
	"github.com/tandian/tandian/internal/shop"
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

func (r *Resolver) newShop(given model.CreateShopInput) shop.Change {
	return shop.Change{
		Name: to(given.Name), TypeID: to(r.app.IDs.Decode(ident.ShopType, given.TypeID)), Location: to(*location(given.Location)),
		ImageURLs: changeList(given.ImageUrls), Area: change(given.Area), Address: change(given.Address),
		AveragePrice: change(given.AveragePrice), OpenHours: change(given.OpenHours),
		Phone: change(given.Phone), Website: change(given.Website), Tags: changeList(given.Tags),
	}
}

func (r *Resolver) shopChange(given model.UpdateShopInput) shop.Change {
	return shop.Change{
		Name: change(given.Name), TypeID: r.changeID(ident.ShopType, given.TypeID), Location: changeLocation(given.Location),
		ImageURLs: changeList(given.ImageUrls), Area: change(given.Area), Address: change(given.Address),
		AveragePrice: change(given.AveragePrice), OpenHours: change(given.OpenHours),
		Phone: change(given.Phone), Website: change(given.Website), Tags: changeList(given.Tags), Closed: change(given.Closed),
	}
}

func (r *Resolver) shopFilter(filter *model.ShopFilter) search.Filter {
	given := lo.FromPtr(filter)
	return search.Filter{
		Query: given.Query.Value(), Text: given.Text.Value(), Area: given.Area.Value(), Tags: given.Tags.Value(),
		TypeID: r.optionalID(ident.ShopType, given.TypeID.Value()), OpenAt: given.OpenAt.Value(),
		Near: location(given.Near.Value()), RadiusMeters: given.RadiusMeters.Value(), Bounds: bounds(given.Bounds.Value()),
		MaxAveragePrice: given.MaxAveragePrice.Value(), MinRating: given.MinRating.Value(), HasVouchers: given.HasVouchers.Value(),
	}
}
