package importer

import (
	"context"
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/importer/shopfile"
	"github.com/tandian/tandian/internal/shop"
)

// samePlaceMeters is how far a corrected location may plausibly be from the first.
const samePlaceMeters = 200

// sourceKey is stored with the shop, so its recipe cannot change. Six decimals of a degree are about
// 10 cm. They are the file's own, so that importing again with the right datum moves the shop.
func sourceKey(from shopfile.Shop, source string) string {
	var identity string
	switch id := from.Identity; {
	case id.ID == "":
		identity = fmt.Sprintf("place %q %q %.6f %.6f", id.Name, id.Address, from.Latitude, from.Longitude)
	case source == "":
		identity = fmt.Sprintf("id %q", id.ID)
	default:
		identity = fmt.Sprintf("source %q id %q", source, id.ID)
	}
	return fmt.Sprintf("file:%.16x", sha256.Sum256([]byte(identity)))
}

var wholeNumber = regexp.MustCompile(`^\d+(\.0)?$`)

// otherKeys are those under which an earlier import may have stored the shop: with no source,
// or with its ID spelled as 12 and not 12.0, or the other way round.
func otherKeys(from shopfile.Shop, source string) (keys []string) {
	if source != "" && from.Identity.ID != "" {
		keys = append(keys, sourceKey(from, ""))
	}
	if id := from.Identity.ID; wholeNumber.MatchString(id) {
		whole, hadDecimal := strings.CutSuffix(id, ".0")
		from.Identity.ID = lo.Ternary(hadDecimal, whole, id+".0")
		keys = append(keys, sourceKey(from, source))
	}
	return keys
}

// matchStored compares the rows that have IDs with the stored shops. It skips a row that would overwrite
// another shop, and gives a row's key to the same shop if that is stored under one of its otherKeys.
func (r *run) matchStored(ctx context.Context, entries []entry) ([]entry, error) {
	var keys []string
	for _, e := range entries {
		if e.row.Shop.Identity.ID != "" {
			keys = append(append(keys, e.record.SourceKey), otherKeys(e.row.Shop, r.Source)...)
		}
	}
	if len(keys) == 0 {
		return entries, nil
	}
	stored, err := r.shops.BySourceKeys(ctx, keys)
	if err != nil {
		return nil, err
	}

	kept, newKeys := entries[:0], map[int64]string{}
	for _, e := range entries {
		current := stored[e.record.SourceKey]
		if current != nil && !r.Overwrite && !e.hasNameOf(current) && !e.isNear(current) {
			r.skipClash(e, current)
			continue
		}
		oldKey, found := lo.Find(otherKeys(e.row.Shop, r.Source), func(key string) bool {
			return current == nil && stored[key] != nil && e.hasNameOf(stored[key]) && e.isNear(stored[key])
		})
		if found && r.DryRun {
			e.record.SourceKey = oldKey
		} else if found {
			newKeys[stored[oldKey].ID] = e.record.SourceKey
		}
		kept = append(kept, e)
	}
	return kept, r.shops.ChangeSourceKeys(ctx, newKeys)
}

func (e entry) hasNameOf(stored *ent.Shop) bool {
	return shop.Fold(stored.Name) == shop.Fold(e.row.Shop.Name)
}

// isNear also tries the file's own coordinates, since the shop may have been imported without its datum.
func (e entry) isNear(stored *ent.Shop) bool {
	there := shop.LocationOf(stored)
	asInFile := shop.Location{Latitude: e.row.Shop.Latitude, Longitude: e.row.Shop.Longitude}
	return min(there.MetersTo(*e.record.Location.Value), there.MetersTo(asInFile)) <= samePlaceMeters
}

func (r *run) skipClash(e entry, stored *ent.Shop) {
	kilometres := shop.LocationOf(stored).MetersTo(*e.record.Location.Value) / 1000
	r.skipAsOneOf("the id of a stored shop that has another name and place; keep this file's IDs apart with "+
		"--source NAME, or replace those shops with --overwrite", e.row.Place,
		fmt.Sprintf("id %.40q of %.60q is that of %.60q, %.1f km away", e.row.Shop.Identity.ID, e.row.Shop.Name, stored.Name, kilometres))
}
