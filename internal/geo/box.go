package geo

import "math"

// Box is a range of the shops table's index on strip and longitude.
type Box struct {
	SouthStrip, NorthStrip   int64
	South, North, West, East float64
}

// BoxAround returns a Box that holds every shop within a distance of the point. One that would cross the date line
// takes in all longitudes.
func (l Location) BoxAround(meters float64) Box {
	degrees := (meters + 1) / EarthRadius / radian // The extra metre covers rounding.
	south, north := Location{Latitude: l.Latitude - degrees}, Location{Latitude: l.Latitude + degrees}
	box := Box{SouthStrip: south.Strip(), NorthStrip: north.Strip(), South: south.Latitude, North: north.Latitude, West: -180, East: 180}
	width := degrees / math.Cos(min(math.Abs(l.Latitude)+degrees, 90)*radian)
	if math.Abs(l.Longitude)+width < 180 {
		box.West, box.East = l.Longitude-width, l.Longitude+width
	}
	return box
}
