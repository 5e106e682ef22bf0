package geo

import (
	"math"

	"github.com/paulmach/orb"
)

// GCJ-02 measures its offsets on the Krasovsky 1940 ellipsoid.
const (
	semiMajorAxis       = 6378245.0
	eccentricitySquared = 0.00669342162296594323
)

// shiftToGCJ02 adds the published offset: a polynomial and sine waves in the
// degrees from 35°N 105°E, which give metres to the north and to the east.
func shiftToGCJ02(wgs84 orb.Point) orb.Point {
	x, y := wgs84.Lon()-105, wgs84.Lat()-35
	wave := func(degrees, halfPeriod, amplitude float64) float64 {
		return amplitude * 2 / 3 * math.Sin(degrees/halfPeriod*math.Pi)
	}
	ripple := wave(x, 1.0/6, 20) + wave(x, 1.0/2, 20)
	north := -100 + 2*x + 3*y + 0.2*y*y + 0.1*x*y + 0.2*math.Sqrt(math.Abs(x)) +
		ripple + wave(y, 1, 20) + wave(y, 3, 40) + wave(y, 12, 160) + wave(y, 30, 320)
	east := 300 + x + 2*y + 0.1*x*x + 0.1*x*y + 0.1*math.Sqrt(math.Abs(x)) +
		ripple + wave(x, 1, 20) + wave(x, 3, 40) + wave(x, 12, 150) + wave(x, 30, 300)

	const radiansPerDegree = math.Pi / 180
	sin, cos := math.Sincos(wgs84.Lat() * radiansPerDegree)
	w := math.Sqrt(1 - eccentricitySquared*sin*sin)
	meridianRadius := semiMajorAxis * (1 - eccentricitySquared) / (w * w * w)
	parallelRadius := semiMajorAxis / w * cos
	return orb.Point{
		wgs84.Lon() + east/parallelRadius/radiansPerDegree,
		wgs84.Lat() + north/meridianRadius/radiansPerDegree,
	}
}

// shiftToBD09 perturbs the point in polar coordinates, and then moves it by a constant.
func shiftToBD09(gcj02 orb.Point) orb.Point {
	const frequency = math.Pi * 3000 / 180
	x, y := gcj02.Lon(), gcj02.Lat()
	radius := math.Hypot(x, y) + 0.00002*math.Sin(y*frequency)
	sin, cos := math.Sincos(math.Atan2(y, x) + 0.000003*math.Cos(x*frequency))
	return orb.Point{radius*cos + 0.0065, radius*sin + 0.006}
}
