package shopfile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// roundedNumber is a long number after a spreadsheet has dropped its last digits.
var roundedNumber = regexp.MustCompile(`^\d[.,]\d+E\+\d+$`)

// formulaErrors are what a spreadsheet shows for a formula that failed.
var formulaErrors = []string{"#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!"}

var (
	// wholeNumber is how a data frame writes the numbers of a column that has gaps: 12.0.
	wholeNumber = regexp.MustCompile(`^(\d+)\.0$`)
)

func withoutDecimal(text string) string { return wholeNumber.ReplaceAllString(text, "$1") }

// convert makes a Row of the cells of any format.
func (r *reader) convert(c *cells, place Place) Row {
	row := Row{Place: place}
	c.identity.Name = cmp.Or(c.identity.Name, c.text(fieldName))
	c.removeMarkup()
	if row.Problem = r.readRequired(c, &row); row.Problem == nil {
		r.readOptional(c, &row)
	}
	return row
}

func (r *reader) readRequired(c *cells, row *Row) (err error) {
	shop := &row.Shop
	shop.Name, shop.Identity = c.text(fieldName), c.identity
	for _, f := range []field{fieldID, fieldName, fieldType, fieldLatitude, fieldLongitude, fieldPoint} {
		if err := r.checkText(f, c.text(f)); err != nil {
			return err
		}
	}
	if shop.Name == "" {
		return errors.New("name is empty")
	}
	if shop.Latitude, shop.Longitude, err = r.location(c); err != nil {
		return err
	}
	shop.Type, _ = r.types(c)
	shop.Type = cmp.Or(shop.Type, r.Type)
	if shop.Type == "" {
		return errors.New("type is empty; --type names one for such rows")
	}
	return nil
}

// checkText refuses text that was damaged before it got here.
func (r *reader) checkText(f field, text string) error {
	switch {
	case r.Encoding != "" && strings.ContainsRune(text, '\uFFFD'):
		return fmt.Errorf("%s is not valid %s; check --encoding", f, r.Encoding)
	case text == uncalculated:
		return fmt.Errorf("%s is a formula that has not been calculated; open the workbook in a spreadsheet, and save it", f)
	case slices.Contains(formulaErrors, text):
		return fmt.Errorf("%s is the spreadsheet error %s", f, text)
	case (f == fieldID || f == fieldPhone) && roundedNumber.MatchString(text):
		return fmt.Errorf("%s %q was rounded by a spreadsheet; save that column as text", f, text)
	}
	return nil
}

func (r *reader) readOptional(c *cells, row *Row) {
	shop := &row.Shop
	asItIs := func(text string) (string, error) { return text, nil }
	shop.Address = optional(r, c, row, fieldAddress, asItIs)
	if shop.Address.Value == nil && c.text(fieldStreet) != "" {
		shop.Address = optional(r, c, row, fieldStreet, func(street string) (string, error) {
			return strings.TrimSpace(withoutDecimal(c.text(fieldHouseNumber)) + " " + street), nil
		})
	}
	if shop.Address.Value == nil && c.text(fieldAddress) == "" && c.has(fieldLot) {
		shop.Address = optional(r, c, row, fieldLot, asItIs)
	}
	shop.Area = optional(r, c, row, fieldArea, asItIs)
	shop.Hours = optional(r, c, row, fieldHours, parseHours)
	shop.Phone = optional(r, c, row, fieldPhone, func(text string) (string, error) { return withoutDecimal(text), nil })
	shop.Website = optional(r, c, row, fieldWebsite, func(text string) (string, error) {
		if r.columns.isGuessed(fieldWebsite) && headerKey(c.header(fieldWebsite)) == "url" && directoryPage.MatchString(text) {
			return "", fmt.Errorf("url %.60q is a page of a directory, not the shop's own site", text)
		}
		return parseWebsite(text)
	})
	shop.Tags = optional(r, c, row, fieldTags, parseTags)
	shop.Price = optional(r, c, row, fieldPrice, func(text string) (int, error) {
		header := c.header(fieldPrice)
		if r.columns.isGuessed(fieldPrice) && !r.Currency.isNamedBy(r.columns.parse(header).unit) {
			return 0, fmt.Errorf("%s does not look like prices in %s, the site's currency; if it is, say so with --column %q",
				quote(header), r.Currency.Code, "price="+header)
		}
		return parsePrice(text, c.decimalMark(), r.Currency)
	})
	if _, types := r.types(c); len(types) > 1 {
		// Tags that could not be read stay as they are stored.
		if shop.Tags.Set || !c.has(fieldTags) {
			shop.Tags.Set, shop.Tags.Value = true, new(distinct(append(types, shop.Tags.OrZero()...)))
		}
		row.Remark("several types, of which one is the type and all are tags; --column tags= keeps them whole",
			fmt.Sprintf("%.60q has the type %.60q", c.text(fieldType), shop.Type))
	}
	shop.Closed = r.readClosed(c, row)
}

// optional reads a value that a shop can do without. One that cannot be read counts
// as missing from the file, so that what is stored stays.
func optional[T any](r *reader, c *cells, row *Row, f field, parse func(string) (T, error)) Optional[T] {
	text := c.text(f)
	if text == "" {
		return Optional[T]{Set: c.has(f)}
	}
	value, err := parse(text)
	if err = cmp.Or(r.checkText(f, text), err); err != nil {
		row.LeaveOut(f.String(), err)
		return Optional[T]{}
	}
	return Optional[T]{Set: true, Value: &value}
}

// types splits the row's type, unless there are no tags for the other items to go to.
func (r *reader) types(c *cells) (first string, all []string) {
	if r.columns.off[fieldTags] {
		return c.text(fieldType), nil
	}
	return parseTypes(c.text(fieldType))
}

// decimalMark is the mark that the row's own coordinates use, or 0.
func (c *cells) decimalMark() byte {
	coordinates := c.text(fieldLatitude) + c.text(fieldLongitude)
	if strings.Contains(c.text(fieldPoint), ".") { // A comma there may only part the two numbers.
		return '.'
	}
	if i := strings.IndexAny(coordinates, ".,"); i >= 0 {
		return coordinates[i]
	}
	return 0
}
