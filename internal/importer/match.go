package importer

import (
	"context"
	"fmt"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/shop"
)

const (
	// samePlaceMeters is how far a corrected location may plausibly be from the first.
	samePlaceMeters = 200
	// sameTownMeters is how far a shop may plausibly move. Beyond it, the same name is another branch of a chain.
	sameTownMeters = 30_000
)

// match finds the stored shop of each row: by its key, or else by its name and place.
// It skips a row that would overwrite another shop.
func (r *run) match(ctx context.Context, entries []entry) ([]entry, error) {
	var keys []string
	for _, e := range entries {
		keys = append(keys, e.record.SourceKey, placeKey(e.row.Shop))
		keys = append(keys, otherKeys(e.row.Shop, r.Source)...)
	}
	sources, err := r.shops.Sources(ctx, keys)
	if err != nil {
		return nil, err
	}
	var points []geo.Location
	for _, e := range entries {
		if !e.isSurely(sources[e.record.SourceKey]) {
			points = append(points, *e.record.Location.Value, e.record.Unshifted)
		}
	}
	// The shops that this run added are left out, since rows that one file tells apart are two shops.
	neighbours, err := r.shops.Neighbours(ctx, points, r.newestID)
	if err != nil {
		return nil, err
	}

	var matched []entry
	for _, e := range entries {
		own := sources[e.record.SourceKey]
		twin := neighbours.Twin(e.row.Shop.Name, *e.record.Location.Value, e.record.Unshifted)
		switch {
		case own == nil:
			e.stored = twin
			if former := e.formerSource(sources, r.Source); former != nil {
				e.stored, e.record.FormerKey = former.Edges.Shop, former.Key
			}
		case e.isSurely(own), r.Overwrite:
			e.stored = own.Edges.Shop
		case twin != nil && twin.ID != own.ShopID:
			// Another file uses this ID for another shop, so the row goes by its place.
			e.stored, e.record.SourceKey = twin, placeKey(e.row.Shop)
			if r.isRepeat(e) {
				continue
			}
			if source := sources[e.record.SourceKey]; source != nil {
				e.stored = source.Edges.Shop
			}
		case e.metersTo(own.Edges.Shop) <= shop.TwinMeters || e.record.HasPlaceOf(own):
			// The shop has been renamed.
			e.stored = own.Edges.Shop
		default:
			r.skipClash(e, own.Edges.Shop)
			continue
		}
		if e.stored != nil {
			e.record.ShopID = e.stored.ID
		}
		matched = append(matched, e)
	}
	return matched, nil
}

// isSurely reports whether the row is the one that was stored under its key, and not another file's with the same ID.
func (e entry) isSurely(source *ent.ShopSource) bool {
	if source == nil {
		return false
	}
	if e.row.Shop.Identity.ID == "" {
		return true
	}
	return e.hasNameOf(source) && (e.metersTo(source.Edges.Shop) <= sameTownMeters || e.record.HasPlaceOf(source))
}

// formerSource returns what an earlier import stored of this row under one of its otherKeys, or nil.
func (e entry) formerSource(sources map[string]*ent.ShopSource, sourceName string) *ent.ShopSource {
	for _, key := range otherKeys(e.row.Shop, sourceName) {
		source := sources[key]
		if source != nil && e.hasNameOf(source) && (e.metersTo(source.Edges.Shop) <= samePlaceMeters || e.record.HasPlaceOf(source)) {
			return source
		}
	}
	return nil
}

// hasNameOf also tries the name that the row gave before, since a person may have renamed the shop.
func (e entry) hasNameOf(source *ent.ShopSource) bool {
	name := fold.Text(e.row.Shop.Name)
	return name == fold.Text(source.Edges.Shop.Name) || name == fold.Text(source.Said[shop.FieldName])
}

// metersTo also tries the file's own coordinates, since the shop may have been imported without its datum.
func (e entry) metersTo(stored *ent.Shop) float64 {
	there := shop.LocationOf(stored)
	return min(there.MetersTo(*e.record.Location.Value), there.MetersTo(e.record.Unshifted))
}

func (r *run) skipClash(e entry, stored *ent.Shop) {
	r.skipAsOneOf("the id of a stored shop that has another name or town; keep this file's IDs apart with "+
		"--source NAME, or replace those shops with --overwrite", e.row.Place,
		fmt.Sprintf("id %.40q of %.60q is that of %.60q, %.1f km away",
			e.row.Shop.Identity.ID, e.row.Shop.Name, stored.Name, e.metersTo(stored)/1000))
}
