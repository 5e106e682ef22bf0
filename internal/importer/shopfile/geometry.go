package shopfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/planar"
)

// geometry is a GeoJSON geometry.
type geometry struct {
	Type        string          `json:"type"`
	Coordinates json.RawMessage `json:"coordinates"`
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
