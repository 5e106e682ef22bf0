package geo

import (
	"fmt"
	"math"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/input"
)

const (
	// EarthRadius is in metres. Cursors hold distances that were measured with it.
	EarthRadius = 6372797.560856
	// maxLatitude is as far as web maps reach.
	maxLatitude = 85.05
	radian      = math.Pi / 180
)

// Location is a WGS 84 point.
type Location struct{ Latitude, Longitude float64 }

// Check refuses a point that is off the map, blaming the argument at path. It accepts nil.
func (l *Location) Check(path string) error {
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

// In returns the coordinates that the point has on another map.
func (l Location) In(datum Datum) Location {
	l.Latitude, l.Longitude = datum.FromWGS84(l.Latitude, l.Longitude)
	return l
}

// MetersTo is the haversine distance.
func (l Location) MetersTo(other Location) float64 {
	north, east := math.Sin((other.Latitude-l.Latitude)*radian/2), math.Sin((other.Longitude-l.Longitude)*radian/2)
	haversine := north*north + math.Cos(l.Latitude*radian)*math.Cos(other.Latitude*radian)*east*east
	// Rounding can take the far side of the earth past 1.
	return 2 * EarthRadius * math.Asin(math.Sqrt(min(haversine, 1)))
}

// Strip is stored with each shop, so its width cannot change.
func (l Location) Strip() int64 { return int64(math.Floor(l.Latitude * 100)) }

// Radius returns a radius in metres, after checking it and its centre. prefix goes before the arguments' names.
func Radius(prefix string, near *Location, meters *int) (float64, error) {
	const defaultRadius, maxRadius = 5_000, 50_000
	radius := lo.FromPtrOr(meters, defaultRadius)
	switch {
	case meters != nil && near == nil:
		return 0, input.Refuse(prefix+"radiusMeters", "needs %snear", prefix)
	case radius < 1 || radius > maxRadius:
		return 0, input.Refuse(prefix+"radiusMeters", "must be from 1 to %d", maxRadius)
	}
	return float64(radius), near.Check(prefix + "near")
}

// MetersSQL is MetersTo in SQL: from a row of shops that is called s, to the point that two parameters give.
func MetersSQL(latitude, longitude string) string {
	return fmt.Sprintf(`2 * %[3]v * asin(sqrt(LEAST(1, power(sin(radians(s.latitude - %[1]s::float8) / 2), 2) +
		cos(radians(s.latitude)) * cos(radians(%[1]s::float8)) * power(sin(radians(s.longitude - %[2]s::float8) / 2), 2))))`,
		latitude, longitude, EarthRadius)
}
