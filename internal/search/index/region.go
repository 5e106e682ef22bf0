package index

import (
	"math"

	"github.com/tandian/tandian/internal/geo"
)

// Bounds is a map's corners. Across the date line its west is greater than its east.
type Bounds struct{ SouthWest, NorthEast geo.Location }

// overlaps takes the corners of a box that does not cross the date line.
func (b *Bounds) overlaps(southWest, northEast geo.Location) bool {
	if northEast.Latitude < b.SouthWest.Latitude || southWest.Latitude > b.NorthEast.Latitude {
		return false
	}
	reachesWestEdge := northEast.Longitude >= b.SouthWest.Longitude
	reachesEastEdge := southWest.Longitude <= b.NorthEast.Longitude
	if b.SouthWest.Longitude > b.NorthEast.Longitude {
		return reachesWestEdge || reachesEastEdge
	}
	return reachesWestEdge && reachesEastEdge
}

// holds takes a box that does not cross the date line.
func (b *Bounds) holds(box Bounds) bool {
	if box.SouthWest.Latitude < b.SouthWest.Latitude || box.NorthEast.Latitude > b.NorthEast.Latitude {
		return false
	}
	eastOfWestEdge := box.SouthWest.Longitude >= b.SouthWest.Longitude
	westOfEastEdge := box.NorthEast.Longitude <= b.NorthEast.Longitude
	if b.SouthWest.Longitude > b.NorthEast.Longitude {
		return eastOfWestEdge || westOfEastEdge
	}
	return eastOfWestEdge && westOfEastEdge
}

// point is a place in space, in metres from the centre of the earth. Distances between points need no special care
// at the poles or the date line.
type point [3]float64

func pointOf(at geo.Location) point {
	const radian = math.Pi / 180
	sinLatitude, cosLatitude := math.Sincos(at.Latitude * radian)
	sinLongitude, cosLongitude := math.Sincos(at.Longitude * radian)
	fromAxis := geo.EarthRadius * cosLatitude
	return point{fromAxis * cosLongitude, fromAxis * sinLongitude, geo.EarthRadius * sinLatitude}
}

// region is a box around some shops, both on the map and in space.
type region struct {
	Bounds
	low, high point
}

func regionOf(at geo.Location) region {
	p := pointOf(at)
	return region{Bounds{at, at}, p, p}
}

func (r *region) include(other region) {
	r.SouthWest.Latitude = min(r.SouthWest.Latitude, other.SouthWest.Latitude)
	r.SouthWest.Longitude = min(r.SouthWest.Longitude, other.SouthWest.Longitude)
	r.NorthEast.Latitude = max(r.NorthEast.Latitude, other.NorthEast.Latitude)
	r.NorthEast.Longitude = max(r.NorthEast.Longitude, other.NorthEast.Longitude)
	for axis := range r.low {
		r.low[axis], r.high[axis] = min(r.low[axis], other.low[axis]), max(r.high[axis], other.high[axis])
	}
}

// distances bounds how far the region's shops are from a point, in metres.
func (r *region) distances(from point) (nearest, farthest float64) {
	for axis, at := range from {
		near := max(r.low[axis]-at, at-r.high[axis], 0)
		far := max(at-r.low[axis], r.high[axis]-at)
		nearest, farthest = nearest+near*near, farthest+far*far
	}
	// Rounding errors grow with the distance.
	const millimetre, relative = 0.001, 1e-7
	return max(overSurface(nearest)*(1-relative)-millimetre, 0), overSurface(farthest)*(1+relative) + millimetre
}

// overSurface takes the square of a distance straight through the earth.
func overSurface(square float64) float64 {
	return 2 * geo.EarthRadius * math.Asin(min(math.Sqrt(square)/(2*geo.EarthRadius), 1))
}
