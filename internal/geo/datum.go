// Package geo is points and distances in WGS 84, which is what Tandian stores, and the datums of China's maps.
package geo

import (
	"fmt"
	"math"
	"strings"

	"github.com/paulmach/orb"
)

// Datum says which map a latitude and longitude come from. The zero value is WGS84.
type Datum string

const (
	// WGS84 is the datum of GPS and OpenStreetMap.
	WGS84 Datum = "WGS84"
	// GCJ02 is the datum of Amap and Tencent. It is some hundred metres from WGS84.
	GCJ02 Datum = "GCJ02"
	// BD09 is Baidu's datum, which shifts GCJ02 by about a kilometre more.
	BD09 Datum = "BD09"
)

var nameSeparators = strings.NewReplacer("-", "", "_", "", " ", "")

// UnmarshalText takes a datum's name as people write it: GCJ02, gcj-02 or "WGS 84".
func (d *Datum) UnmarshalText(text []byte) error {
	switch name := Datum(strings.ToUpper(nameSeparators.Replace(string(text)))); name {
	case WGS84, GCJ02, BD09:
		*d = name
	case "BD09LL": // Baidu's own name for it.
		*d = BD09
	default:
		return fmt.Errorf("%.40q is not WGS84, GCJ02 or BD09", text)
	}
	return nil
}

// FromWGS84 returns the coordinates that a place has in d. Outside China, all datums agree.
func (d Datum) FromWGS84(latitude, longitude float64) (float64, float64) {
	point := orb.Point{longitude, latitude}
	if d.isShifted() && inChina(point) {
		point = d.shift(point)
	}
	return point.Lat(), point.Lon()
}

// ToWGS84 undoes FromWGS84, to within a millimetre.
func (d Datum) ToWGS84(latitude, longitude float64) (float64, float64) {
	const (
		closeEnough = 1e-9 // degrees, or 0.1 mm
		maxRounds   = 10
	)
	target := orb.Point{longitude, latitude}
	if !d.isShifted() || !nearChina.Contains(target) {
		return latitude, longitude
	}
	// The shift has no inverse in closed form, but it changes so slowly from place to
	// place that taking each guess's error off the guess gains two digits a round.
	guess := target
	for range maxRounds {
		shifted := d.shift(guess)
		east, north := shifted.Lon()-target.Lon(), shifted.Lat()-target.Lat()
		guess = orb.Point{guess.Lon() - east, guess.Lat() - north}
		if math.Hypot(east, north) < closeEnough {
			break
		}
	}
	if !inChina(guess) {
		return latitude, longitude
	}
	return guess.Lat(), guess.Lon()
}

func (d Datum) isShifted() bool { return d == GCJ02 || d == BD09 }

func (d Datum) shift(point orb.Point) orb.Point {
	point = shiftToGCJ02(point)
	if d == BD09 {
		point = shiftToBD09(point)
	}
	return point
}
