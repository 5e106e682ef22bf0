package index

import (
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/geo"
)

const maxClusters = 300

// Cluster is the shops in one cell of a map.
type Cluster struct {
	// Location is the mean of theirs.
	Location geo.Location
	Count    int
	// ShopID is that of any one of them.
	ShopID int64
}

// grid is cells that cover a map. They are cells of one grid for the whole earth, so that clusters stay where they are
// while the map is dragged.
type grid struct {
	width, height            float64
	west, south              int
	columns, rows, inACircle int
}

// newGrid halves its cells for as long as few enough cover the map. They are about square on a web map.
func newGrid(b *Bounds) (g grid) {
	const mostHalvings, degreesInBand = 26, 10
	band := math.Round((b.SouthWest.Latitude + b.NorthEast.Latitude) / 2 / degreesInBand)
	squeeze := math.Cos(min(math.Abs(band*degreesInBand), 80) * math.Pi / 180)
	for halvings := range mostHalvings {
		finer := grid{inACircle: 1 << halvings}
		finer.width = 360 / float64(finer.inACircle)
		finer.height = finer.width * squeeze
		finer.west, finer.south = finer.cellOf(b.SouthWest)
		east, north := finer.cellOf(b.NorthEast)
		if b.SouthWest.Longitude > b.NorthEast.Longitude {
			east += finer.inACircle
		}
		finer.columns, finer.rows = east-finer.west+1, north-finer.south+1
		if finer.columns*finer.rows > maxClusters {
			break
		}
		g = finer
	}
	return g
}

func (g *grid) cellOf(at geo.Location) (column, row int) {
	return min(int((at.Longitude+180)/g.width), g.inACircle-1), int((at.Latitude + 90) / g.height)
}

func (g *grid) positionOf(at geo.Location) int {
	column, row := g.cellOf(at)
	if column < g.west {
		column += g.inACircle
	}
	return (row-g.south)*g.columns + column - g.west
}

// Clusters groups all the shops that Places would list. The query must have Bounds.
func (s *Search) Clusters() []Cluster {
	g := newGrid(s.query.Bounds)
	cells := make([]Cluster, g.columns*g.rows)
	for i, shops := range s.matching() {
		shops.Iterate(func(slot uint32) bool {
			e := &s.parts[i].entries[slot]
			cell := &cells[g.positionOf(e.location)]
			cell.Location.Latitude += e.location.Latitude
			cell.Location.Longitude += e.location.Longitude
			cell.Count, cell.ShopID = cell.Count+1, e.id
			return true
		})
	}
	return lo.FilterMap(cells, func(cell Cluster, _ int) (Cluster, bool) {
		cell.Location.Latitude /= float64(cell.Count)
		cell.Location.Longitude /= float64(cell.Count)
		return cell, cell.Count > 0
	})
}

// Centre returns a point in the middle of the shops, whatever a few far ones do, or nil if there are none.
func (x *Index) Centre() *geo.Location {
	const sample = 200
	parts := x.current.Load().parts
	if len(parts) == 0 {
		return nil
	}
	entries := lo.MaxBy(parts, func(a, b part) bool { return a.size() > b.size() }).entries
	var latitudes, longitudes []float64
	for slot := 0; slot < len(entries); slot += 1 + len(entries)/sample {
		latitudes, longitudes = append(latitudes, entries[slot].location.Latitude), append(longitudes, entries[slot].location.Longitude)
	}
	slices.Sort(latitudes)
	slices.Sort(longitudes)
	return &geo.Location{Latitude: latitudes[len(latitudes)/2], Longitude: longitudes[len(longitudes)/2]}
}
