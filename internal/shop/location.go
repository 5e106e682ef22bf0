package shop

import (
	"math"

	"github.com/tandian/tandian/internal/platform/input"
)

const (
	// maxLatitude is as far as Redis GEO, and web maps, reach.
	maxLatitude = 85.05
	// earthRadius is Redis's, in metres.
	earthRadius = 6372797.560856
	radian      = math.Pi / 180
)

// Location is a WGS 84 point.
type Location struct{ Latitude, Longitude float64 }

func (l *Location) check(path string) error {
	switch {
	case l == nil:
		return nil
	case math.IsNaN(l.Latitude) || math.Abs(l.Latitude) > maxLatitude:
		return input.Refuse(path+".latitude", "must be from -%v to %v", maxLatitude, maxLatitude)
	case math.IsNaN(l.Longitude) || math.Abs(l.Longitude) > 180:
		return input.Refuse(path+".longitude", "must be from -180 to 180")
	}
	return nil
}

// MetersTo is the haversine distance.
func (l Location) MetersTo(other Location) float64 {
	north, east := math.Sin((other.Latitude-l.Latitude)*radian/2), math.Sin((other.Longitude-l.Longitude)*radian/2)
	return 2 * earthRadius * math.Asin(math.Sqrt(north*north+math.Cos(l.Latitude*radian)*math.Cos(other.Latitude*radian)*east*east))
}

// box returns the corners of a box that holds the circle. Across the
// antimeridian its west is greater than its east.
func (l Location) box(meters float64) (southWest, northEast Location) {
	angle := (meters + 1) / earthRadius
	height, width := angle/radian, math.Asin(math.Sin(angle)/math.Cos(l.Latitude*radian))/radian
	return Location{l.Latitude - height, math.Remainder(l.Longitude-width, 360)},
		Location{l.Latitude + height, math.Remainder(l.Longitude+width, 360)}
}

// strip is stored with each shop, so its width cannot change.
func (l Location) strip() int64 { return int64(math.Floor(l.Latitude * 100)) }
