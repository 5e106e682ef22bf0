package shopfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// cells are the texts of one row, by field. A field that the file lacks is nil.
type cells [fieldCount]*string

func pick(values []string, at positions) cells {
	var c cells
	for f, i := range at {
		switch {
		case i >= len(values):
			c.set(field(f), "")
		case i >= 0:
			c.set(field(f), values[i])
		}
	}
	return c
}

// placeholders are what exports write for "no value".
var placeholders = []string{"-", "--", "—", "–", "n/a", "#n/a", "na", "nan", "null", "none", `\n`, "暂无", "无"}

func (c *cells) set(f field, text string) {
	text = norm.NFC.String(strings.Join(strings.Fields(text), " "))
	if f != fieldName && slices.Contains(placeholders, strings.ToLower(text)) {
		text = ""
	}
	c[f] = &text
}

func (c *cells) text(f field) string {
	if c[f] == nil {
		return ""
	}
	return *c[f]
}

func (c *cells) optional(f field) Cell[string] {
	return Cell[string]{Value: c.text(f), InFile: c[f] != nil, IsEmpty: c.text(f) == ""}
}

// roundedID is a long number after a spreadsheet has dropped its last digits.
var roundedID = regexp.MustCompile(`^\d[.,]\d+E\+\d+$`)

func (c *cells) shop(options Options) (Shop, error) {
	shop := Shop{
		ID: c.text(fieldID), Name: c.text(fieldName), Type: c.text(fieldType),
		Address: c.optional(fieldAddress), Area: c.optional(fieldArea), Hours: c.optional(fieldHours),
		Price: Cell[int]{InFile: c[fieldPrice] != nil, IsEmpty: c.text(fieldPrice) == ""},
	}
	if shop.Type == "" {
		shop.Type = options.Type
	}
	for f := range fieldCount {
		if options.Encoding != "" && strings.ContainsRune(c.text(f), '\uFFFD') {
			return shop, fmt.Errorf("%s is not valid %s; check --encoding", f, options.Encoding)
		}
	}
	if shop.Name == "" {
		return shop, errors.New("name is empty")
	}
	if roundedID.MatchString(shop.ID) {
		return shop, fmt.Errorf("id %q was rounded by a spreadsheet; save that column as text", shop.ID)
	}
	var err error
	if shop.Latitude, shop.Longitude, err = c.location(); err != nil {
		return shop, err
	}
	if shop.Type == "" {
		return shop, errors.New("type is empty; --type names one for such rows")
	}
	if !shop.Price.IsEmpty {
		shop.Price.Value, err = parsePrice(c.text(fieldPrice), c.decimalMark(), options.Currency)
	}
	return shop, err
}

func (c *cells) location() (latitude, longitude float64, err error) {
	if latitude, err = parseDegrees(fieldLatitude, c.text(fieldLatitude)); err != nil {
		return 0, 0, err
	}
	if longitude, err = parseDegrees(fieldLongitude, c.text(fieldLongitude)); err != nil {
		return 0, 0, err
	}
	return latitude, longitude, CheckLocation(latitude, longitude)
}

// CheckLocation refuses what cannot be a place, and names the likely mistake.
func CheckLocation(latitude, longitude float64) error {
	north, east := math.Abs(latitude), math.Abs(longitude)
	switch {
	case north == 0 && east == 0:
		return errors.New("latitude and longitude are both 0, which stands for an unknown place")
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

// decimalMark is the mark that the row's own coordinates use, or 0.
func (c *cells) decimalMark() byte {
	coordinates := c.text(fieldLatitude) + c.text(fieldLongitude)
	if i := strings.IndexAny(coordinates, ".,"); i >= 0 {
		return coordinates[i]
	}
	return 0
}
