package shopfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// cell is the text that one row has for one field.
type cell struct {
	text string
	// header is where the text came from, and is empty if the row lacks the field.
	header string
}

// cells are one row of any format, by field.
type cells struct {
	byField  [fieldCount]cell
	identity Identity
	// isFeature is set for a GeoJSON feature.
	isFeature bool
}

// placeholders are what exports write for "no value". They have a part in a shop's Identity, so they must not change.
var placeholders = []string{"-", "--", "—", "–", "n/a", "#n/a", "na", "nan", "null", "none", `\n`, "暂无", "无"}

func tidy(f field, text string) string {
	text = norm.NFC.String(strings.Join(strings.Fields(text), " "))
	if f != fieldName && slices.Contains(placeholders, strings.ToLower(text)) {
		return ""
	}
	return text
}

// valueAt is empty where the row has no such column, or ends before it.
func valueAt(values []string, i int) string {
	if i < 0 || i >= len(values) {
		return ""
	}
	return values[i]
}

func pick(headers, values []string, at positions) *cells {
	c := &cells{}
	for f, i := range at {
		if i >= 0 {
			c.set(field(f), headers[i], valueAt(values, i))
		}
	}
	return c
}

// identify reads a row's Identity from the columns that columns.identifying matched.
func identify(values []string, at positions) Identity {
	text := func(f field) string { return tidy(f, valueAt(values, at[f])) }
	return Identity{ID: text(fieldID), Name: text(fieldName), Address: text(fieldAddress)}
}

// controlCodes are a terminal's colours, and the NULs that pad fixed-width exports.
var controlCodes = regexp.MustCompile(`\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\x7f]`)

func (c *cells) set(f field, header, text string) {
	if strings.ContainsFunc(text, unicode.IsControl) {
		text = controlCodes.ReplaceAllString(text, "")
	}
	c.byField[f] = cell{text: tidy(f, text), header: strings.TrimSpace(header)}
}

func (c *cells) remove(f field)        { c.byField[f] = cell{} }
func (c *cells) has(f field) bool      { return c.byField[f].header != "" }
func (c *cells) text(f field) string   { return c.byField[f].text }
func (c *cells) header(f field) string { return c.byField[f].header }
