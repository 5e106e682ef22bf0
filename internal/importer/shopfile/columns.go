package shopfile

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/tandian/tandian/internal/platform/slice"
)

// columns finds the fields among a table's headers or an object's properties.
type columns struct {
	// chosen holds the headers given with --column, and off the fields that it switched off.
	chosen [fieldCount]string
	off    [fieldCount]bool
	// accepted holds, for each field, the header keys that it takes, best first.
	accepted [fieldCount][]string
	// identifying is accepted without moreSpellings.
	identifying [fieldCount][]string
	// parsed remembers headers, since each object of a JSON file repeats them.
	parsed map[string]parsedHeader
}

// parsedHeader is a header's key, and for one such as "Price (CNY)" also its key without the unit.
type parsedHeader struct{ key, bareKey, unit string }

func newColumns(flags map[string]string) (*columns, error) {
	c := &columns{parsed: map[string]parsedHeader{}}
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		f := field(slices.Index(fieldNames[:], headerKey(name)))
		switch header := flags[name]; {
		case f < 0:
			return nil, fmt.Errorf("--column %s: no such field; the fields are %s", name, strings.Join(fieldNames[:], ", "))
		case strings.TrimSpace(header) != "":
			c.chosen[f] = header
		case f == fieldName:
			return nil, fmt.Errorf("--column %s: the header after = is missing, and every shop needs a name", name)
		default:
			c.off[f] = true
		}
	}
	taken := slice.Map(c.chosen[:], headerKey)
	free := func(headers []string) []string {
		return slices.DeleteFunc(slice.Map(headers, headerKey), func(key string) bool { return slices.Contains(taken, key) })
	}
	for f := range fieldCount {
		switch {
		case c.chosen[f] != "":
			c.identifying[f], c.accepted[f] = []string{taken[f]}, []string{taken[f]}
		case !c.off[f] && !c.isOverruled(f):
			c.identifying[f] = free(spellings[f])
			c.accepted[f] = slices.Concat(c.identifying[f], free(moreSpellings[f]))
		}
	}
	return c, nil
}

// isOverruled reports whether --column has settled, through another field, what f would give.
func (c *columns) isOverruled(f field) bool {
	switch f {
	case fieldLatitude, fieldLongitude:
		return c.chosen[fieldPoint] != ""
	case fieldHouseNumber, fieldStreet, fieldLot:
		return !c.isGuessed(fieldAddress)
	}
	return false
}

// isGuessed reports whether --column says nothing about f.
func (c *columns) isGuessed(f field) bool { return c.chosen[f] == "" && !c.off[f] }

// accepts reports whether a header could give f.
func (c *columns) accepts(f field, header string) bool {
	return slices.Contains(c.accepted[f], c.parse(header).key)
}

// positions gives each field's index among the headers, or -1.
type positions [fieldCount]int

func (at *positions) hasCoordinates() bool { return at[fieldLatitude] >= 0 && at[fieldLongitude] >= 0 }

func (c *columns) locate(headers []string) positions {
	at := c.match(headers, &c.accepted)
	if at.hasCoordinates() && c.chosen[fieldPoint] == "" {
		at[fieldPoint] = -1
	} else if at[fieldPoint] >= 0 {
		at[fieldLatitude], at[fieldLongitude] = -1, -1
	}
	if at[fieldStreet] < 0 {
		at[fieldHouseNumber] = -1
	}
	return at
}

func (c *columns) match(headers []string, accepted *[fieldCount][]string) positions {
	// The first header with a key wins, and one with no unit wins over one that has the key only without it.
	index := make(map[string]int, len(headers))
	for i, header := range slices.Backward(headers) {
		if parsed := c.parse(header); parsed.unit != "" {
			index[parsed.bareKey] = i
		}
	}
	for i, header := range slices.Backward(headers) {
		index[c.parse(header).key] = i
	}
	var at positions
	for f, keys := range accepted {
		at[f] = -1
		for _, key := range keys {
			if i, ok := index[key]; ok {
				at[f] = i
				break
			}
		}
	}
	return at
}

var trailingUnit = regexp.MustCompile(`^(.+?)\s*[(\[（]([^()\[\]（）]+)[)\]）]\s*$`)

func (c *columns) parse(header string) parsedHeader {
	const maxRemembered, maxRememberedBytes = 5000, 200
	parsed, known := c.parsed[header]
	if known {
		return parsed
	}
	parsed.key = headerKey(header)
	if parts := trailingUnit.FindStringSubmatch(header); parts != nil {
		parsed.bareKey, parsed.unit = headerKey(parts[1]), parts[2]
	}
	if len(c.parsed) < maxRemembered && len(header) <= maxRememberedBytes {
		c.parsed[header] = parsed
	}
	return parsed
}

// headerKey drops what varies between spellings of one header: case, width, spaces and punctuation.
func headerKey(header string) string {
	key := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(header))
	if key == "" {
		return strings.TrimSpace(header)
	}
	return key
}
