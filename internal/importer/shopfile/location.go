package shopfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkt"
	"github.com/paulmach/orb/planar"
)

// PointOrder says which number comes first in a column that holds both. The zero value is "not known".
type PointOrder string

// The two orders.
const (
	LatitudeFirst  PointOrder = "lat,lng"
	LongitudeFirst PointOrder = "lng,lat"
)

// UnmarshalText takes the usual spellings, such as lat,lon or lnglat.
func (o *PointOrder) UnmarshalText(text []byte) error {
	if *o = orderNamedBy(string(text)); *o == "" {
		return fmt.Errorf("%.40q is not %s or %s", text, LatitudeFirst, LongitudeFirst)
	}
	return nil
}

func orderNamedBy(name string) PointOrder {
	key := headerKey(name)
	matches := func(spelling string) bool { return strings.Replace(spelling, ",", "", 1) == key }
	switch {
	case slices.ContainsFunc(latitudeFirst, matches):
		return LatitudeFirst
	case slices.ContainsFunc(longitudeFirst, matches):
		return LongitudeFirst
	}
	return ""
}

// ErrPointOrder marks a point whose numbers make a place in either order.
var ErrPointOrder = errors.New("may be read either way; say which with --point-order lat,lng or --point-order lng,lat")

func (r *reader) location(c *cells) (latitude, longitude float64, err error) {
	if !c.has(fieldPoint) {
		return parseCoordinates(c.degrees(fieldLatitude), c.degrees(fieldLongitude))
	}
	header := c.header(fieldPoint)
	order := cmp.Or(r.PointOrder, orderNamedBy(header), orderNamedBy(r.columns.parse(header).unit))
	return parsePoint(c.text(fieldPoint), order)
}

// tenMillionths is how Naver's mapx and mapy give degrees: 1269873882.
var tenMillionths = regexp.MustCompile(`^(\d{2,3})(\d{7})$`)

func (c *cells) degrees(f field) string {
	if header := c.header(f); header == "mapx" || header == "mapy" {
		return tenMillionths.ReplaceAllString(c.text(f), "$1.$2")
	}
	return c.text(f)
}

func parseCoordinates(north, east string) (latitude, longitude float64, err error) {
	if latitude, err = parseDegrees(fieldLatitude, north); err != nil {
		return 0, 0, err
	}
	if longitude, err = parseDegrees(fieldLongitude, east); err != nil {
		return 0, 0, err
	}
	return latitude, longitude, checkLocation(latitude, longitude)
}

var (
	wellKnownText = regexp.MustCompile(`^(?:SRID=\d+; ?)?((?:MULTI)?(?:POINT|LINESTRING|POLYGON) ?Z?M? ?\(.*)$`)
	// orb reads only two dimensions, and no spaces inside the brackets.
	wellKnownPoint = regexp.MustCompile(`^POINT ?Z?M? ?\( ?([^ ()]+) ([^ ()]+)(?: [^ ()]+){0,2} ?\)$`)
	// The gap between "30.25 N" and "120.16 E".
	gapAfterCompass = regexp.MustCompile(`^(\d[^NSEW]*[NSEW]) (\d)`)
)

// parsePoint reads a location from one cell: WKT, a GeoJSON geometry, or two numbers.
func parsePoint(text string, order PointOrder) (latitude, longitude float64, err error) {
	if text == "" {
		return 0, 0, errors.New("point is empty")
	}
	var shape geometry
	if strings.HasPrefix(text, "{") && json.Unmarshal([]byte(text), &shape) == nil {
		return checkedCentre(shape.centre())
	}
	if parts := wellKnownText.FindStringSubmatch(plain(text)); parts != nil {
		if point := wellKnownPoint.FindStringSubmatch(parts[1]); point != nil {
			return parseCoordinates(point[2], point[1])
		}
		outline, err := wkt.Unmarshal(parts[1])
		if err != nil || outline.Bound().IsEmpty() {
			return 0, 0, fmt.Errorf("point %.40q is not valid WKT", text)
		}
		centre, _ := planar.CentroidArea(outline)
		return checkedCentre(centre, nil)
	}
	return parsePair(text, order)
}

func parsePair(text string, order PointOrder) (latitude, longitude float64, err error) {
	first, second, ok := splitPair(text)
	switch {
	case !ok:
		return 0, 0, fmt.Errorf("point %.40q is not two numbers of degrees", text)
	case order == LatitudeFirst:
		return parseCoordinates(first, second)
	case order == LongitudeFirst:
		return parseCoordinates(second, first)
	}
	latitude, longitude, err = parseCoordinates(first, second)
	swappedLatitude, swappedLongitude, swappedErr := parseCoordinates(second, first)
	switch {
	case swappedErr != nil:
		return latitude, longitude, err
	case err != nil:
		return swappedLatitude, swappedLongitude, nil
	case latitude != swappedLatitude:
		return 0, 0, fmt.Errorf("point %.60q %w", text, ErrPointOrder)
	}
	return latitude, longitude, nil
}

func splitPair(text string) (first, second string, ok bool) {
	text = plain(text)
	if strings.ContainsAny(text[:1], "([") {
		text = strings.Trim(text, "()[] ")
	}
	text = gapAfterCompass.ReplaceAllString(text, "$1;$2")
	for _, separator := range []string{";", ", ", ",", " "} {
		parts := strings.Split(text, separator)
		// With no decimal point, "120,16" is one number that has a decimal comma.
		if len(parts) == 2 && (separator != "," || strings.Contains(text, ".")) {
			return strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1]), true
		}
	}
	return "", "", false
}

func checkedCentre(centre orb.Point, err error) (latitude, longitude float64, _ error) {
	if err != nil {
		return 0, 0, err
	}
	return centre.Lat(), centre.Lon(), checkLocation(centre.Lat(), centre.Lon())
}

// checkLocation refuses what cannot be a place, and names the likely mistake.
func checkLocation(latitude, longitude float64) error {
	north, east := math.Abs(latitude), math.Abs(longitude)
	switch {
	case north == 0 || east == 0:
		return errors.New("latitude or longitude is exactly 0, which stands for an unknown place")
	case north > 180 && east > 180:
		return fmt.Errorf("latitude %.10g and longitude %.10g are not degrees; convert them to WGS 84", latitude, longitude)
	case north > 90 && north <= 180 && east <= 90:
		return fmt.Errorf("latitude %.10g is not between -90 and 90; latitude and longitude are probably swapped", latitude)
	case north > 90:
		return fmt.Errorf("latitude %.10g is not between -90 and 90", latitude)
	case east > 180:
		return fmt.Errorf("longitude %.10g is not between -180 and 180", longitude)
	}
	return nil
}
