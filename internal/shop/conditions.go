package shop

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"
)

// Within smallBox, in metres, reading every name is quicker than the text index.
const smallBox = 3_000

func (s *Service) where(filter Filter, meters float64) *conditions {
	where := &conditions{terms: []string{"true"}}
	if text := Fold(*cmp.Or(filter.Text, new(""))); text != "" {
		where.add("strpos(folded_name, ?) > 0", text)
		if inSmallBox := filter.Near != nil && meters <= smallBox; s.db.IsPostgres() && !inSmallBox {
			wanted, _ := json.Marshal(grams(text, min(len([]rune(text)), 2))) // strings always marshal
			where.add("name_grams @> ?::jsonb", string(wanted))
		}
	}
	if filter.TypeID != nil {
		where.add("type_id = ?", *filter.TypeID)
	}
	if filter.MaxAveragePrice != nil {
		where.add("average_price <= ?", *filter.MaxAveragePrice)
	}
	if filter.MinRating != nil {
		const roundingError = 1e-3
		where.add("rating_rank >= ?", int64(*filter.MinRating*1e6+roundingError))
	}
	if filter.Near != nil {
		southWest, northEast := filter.Near.box(meters)
		joint := "AND"
		if southWest.Longitude > northEast.Longitude {
			joint = "OR"
		}
		var strips []int64
		for strip := southWest.strip(); strip <= northEast.strip(); strip++ {
			strips = append(strips, strip)
		}
		where.add("strip = ANY(?)", strips)
		where.add("latitude BETWEEN ? AND ? AND (longitude >= ? "+joint+" longitude <= ?)",
			southWest.Latitude, northEast.Latitude, southWest.Longitude, northEast.Longitude)
	}
	return where
}

// conditions is a WHERE clause and its parameters.
type conditions struct {
	terms []string
	args  []any
}

func (c *conditions) add(term string, args ...any) {
	for _, arg := range args {
		c.args = append(c.args, arg)
		term = strings.Replace(term, "?", fmt.Sprint("$", len(c.args)), 1)
	}
	c.terms = append(c.terms, term)
}

func (c *conditions) String() string { return strings.Join(c.terms, " AND ") }

// addRing keeps at least the shops between two distances. It measures on a flat
// map, with a degree of longitude at its longest in the ring for the inner edge,
// and at its shortest for the outer.
func (c *conditions) addRing(centre Location, from, to float64) {
	const squared = "(latitude - ?) * (latitude - ?) + (longitude - ?) * (longitude - ?) * ?"
	degrees := func(meters float64) float64 { return meters / earthRadius / radian }
	edge := func(comparison string, latitude, meters float64) {
		c.add(squared+comparison, centre.Latitude, centre.Latitude, centre.Longitude, centre.Longitude,
			math.Pow(math.Cos(latitude*radian), 2), math.Pow(degrees(meters), 2))
	}
	edge(" >= ?", max(math.Abs(centre.Latitude)-degrees(to), 0), from-1)
	if southWest, northEast := centre.box(to); southWest.Longitude < northEast.Longitude {
		edge(" <= ?", math.Abs(centre.Latitude)+degrees(to), to+1)
	}
}
