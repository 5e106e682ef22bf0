package shopfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

type feature struct {
	ID         json.RawMessage            `json:"id"`
	Properties map[string]json.RawMessage `json:"properties"`
	Geometry   *geometry                  `json:"geometry"`
}

type geometry struct {
	Type        string          `json:"type"`
	Coordinates json.RawMessage `json:"coordinates"`
}

// osmKinds are OpenStreetMap's keys for what a place is, most telling first.
var osmKinds = []string{"amenity", "shop", "tourism", "leisure", "craft"}

func featureCells(raw json.RawMessage, names *names) (cells, error) {
	var f feature
	if err := json.Unmarshal(raw, &f); err != nil {
		return cells{}, errors.New("not a GeoJSON feature")
	}
	tags := f.tags()
	keys := slices.Sorted(maps.Keys(tags))
	values := make([]string, len(keys))
	for i, key := range keys {
		values[i] = tags[key]
	}
	c := pick(values, names.locate(keys))

	if id := scalar(f.ID); id != "" && names.chosen[fieldID] == "" {
		c.set(fieldID, id)
	}
	if names.chosen[fieldType] == "" {
		if i := slices.IndexFunc(osmKinds, func(key string) bool { return tags[key] != "" }); i >= 0 {
			c.set(fieldType, strings.ReplaceAll(tags[osmKinds[i]], "_", " "))
		}
	}
	if street := cmp.Or(tags["addr:street"], tags["addr:place"]); street != "" && c.text(fieldAddress) == "" && names.chosen[fieldAddress] == "" {
		c.set(fieldAddress, tags["addr:housenumber"]+" "+street)
	}

	// The geometry says where a feature is, unless it has none or --column overrules it.
	if c[fieldLatitude] != nil && (f.Geometry == nil || names.chosen[fieldLatitude] != "") {
		return c, nil
	}
	if f.Geometry == nil {
		return c, errors.New("the feature has no geometry")
	}
	centre, err := f.Geometry.centre()
	if err != nil {
		return c, err
	}
	c.set(fieldLatitude, strconv.FormatFloat(centre.Lat(), 'f', -1, 64))
	c.set(fieldLongitude, strconv.FormatFloat(centre.Lon(), 'f', -1, 64))
	return c, nil
}

// tags are the properties as text, with those that some OpenStreetMap
// exporters nest under "tags".
func (f feature) tags() map[string]string {
	var nested map[string]json.RawMessage
	_ = json.Unmarshal(f.Properties["tags"], &nested) // absent or no object: nothing is nested
	tags := make(map[string]string, len(f.Properties)+len(nested))
	for _, properties := range []map[string]json.RawMessage{f.Properties, nested} {
		for key, value := range properties {
			tags[key] = scalar(value)
		}
	}
	return tags
}

// scalar is a string's text, a list's items, or any other value as written, so
// that a long number keeps its digits.
func scalar(value json.RawMessage) string {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var list []string
	if json.Unmarshal(value, &list) == nil {
		return strings.Join(list, "; ")
	}
	return string(value)
}

func (g geometry) centre() (orb.Point, error) {
	switch strings.ToLower(g.Type) {
	case "point":
		// json.Number also takes numbers in quotes.
		var position []json.Number
		if json.Unmarshal(g.Coordinates, &position) == nil && len(position) >= 2 {
			x, errX := position[0].Float64()
			y, errY := position[1].Float64()
			if errX == nil && errY == nil {
				return orb.Point{x, y}, nil
			}
		}
		return orb.Point{}, errors.New("the point's coordinates are not [longitude, latitude]")
	case "multipoint":
		return centroid[orb.MultiPoint](g)
	case "linestring":
		return centroid[orb.LineString](g)
	case "polygon":
		return centroid[orb.Polygon](g)
	case "multipolygon":
		return centroid[orb.MultiPolygon](g)
	}
	return orb.Point{}, fmt.Errorf("a geometry of type %.40q is not a point or an outline", g.Type)
}

func centroid[Shape orb.Geometry](g geometry) (orb.Point, error) {
	var shape Shape
	if json.Unmarshal(g.Coordinates, &shape) != nil || shape.Bound().IsEmpty() {
		return orb.Point{}, fmt.Errorf("the coordinates do not make a %s", g.Type)
	}
	centre, _ := planar.CentroidArea(shape)
	return centre, nil
}
