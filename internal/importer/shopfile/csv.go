package shopfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// maxTitleLines is how far down the header may be.
const maxTitleLines = 50

var separators = []rune{',', ';', '\t', '|'}

type header struct {
	names     []string
	at        positions
	separator rune
	// start and end are the header's lines, as offsets from the top.
	start, end int
}

func readCSV(text io.Reader, names *names, options Options, each func(Row) error) error {
	records := newRecords(text)
	head, found := findHeader(records, names)
	if err := records.err(); err != nil {
		return err
	}
	if !found {
		return errors.New("the file is empty")
	}
	if err := head.check(names, options); err != nil {
		return fmt.Errorf("line %d: %w", head.start+1, err)
	}
	options.Note(head.describe())

	for records.consume(head.end); records.has(0); {
		row := Row{Place: Place{Line: records.line}}
		record := records.at(0, head.separator)
		records.consume(record.lines)
		values := trimBlankEnd(record.values)
		switch {
		case len(values) == 0 || slices.Equal(values, head.names):
			continue // an empty row, or the header again where files were joined
		case record.strayQuote && len(record.values) < len(head.names):
			row.Problem = errors.New("a quote is not closed")
		case len(values) > len(head.names):
			row.Problem = fmt.Errorf("%d cells under %d headers; a value that contains %q needs quotes", len(values), len(head.names), head.separator)
		default:
			cells := pick(values, head.at)
			row.Shop, row.Problem = cells.shop(options)
		}
		if err := each(row); err != nil {
			return err
		}
	}
	return records.err()
}

func trimBlankEnd(values []string) []string {
	for len(values) > 0 && strings.TrimSpace(values[len(values)-1]) == "" {
		values = values[:len(values)-1]
	}
	return values
}

// findHeader takes the line and the separator that name the most fields, and
// failing that the most cells, so that an error can list them.
func findHeader(records *records, names *names) (best header, found bool) {
	for offset := 0; offset < maxTitleLines && records.has(offset); offset++ {
		for _, separator := range separators {
			record := records.at(offset, separator)
			head := header{names: trimBlankEnd(record.values), separator: separator, start: offset, end: offset + record.lines}
			head.at = names.locate(head.names)
			if len(head.names) > 0 && (!found || head.beats(best)) {
				best, found = head, true
			}
		}
		if found && best.at[fieldName] >= 0 && best.at[fieldLatitude] >= 0 && best.at[fieldLongitude] >= 0 {
			break
		}
	}
	return best, found
}

func (h header) beats(other header) bool {
	if h.fields() != other.fields() {
		return h.fields() > other.fields()
	}
	return len(h.names) > len(other.names)
}

func (h header) fields() (count int) {
	for _, i := range h.at {
		if i >= 0 {
			count++
		}
	}
	return count
}

func (h header) check(names *names, options Options) error {
	for f := range fieldCount {
		switch i := h.at[f]; {
		case i >= 0:
			twin := func(other string) bool { return headerKey(other) == headerKey(h.names[i]) }
			if slices.ContainsFunc(h.names[i+1:], twin) {
				return fmt.Errorf("two columns are headed %q; rename the one that is not the %s", h.names[i], f)
			}
		case names.chosen[f] != "":
			return fmt.Errorf("--column %s: no header is %q; the headers are %s", f, names.chosen[f], quoted(h.names))
		}
	}
	for _, f := range []field{fieldName, fieldLatitude, fieldLongitude} {
		if h.at[f] < 0 {
			return fmt.Errorf("no %s column; name it with --column \"%s=HEADER\"; the headers are %s", f, f, quoted(h.names))
		}
	}
	if h.at[fieldType] < 0 && options.Type == "" {
		return fmt.Errorf("no type column; give all shops one with --type NAME, or name it with --column \"type=HEADER\"; the headers are %s", quoted(h.names))
	}
	if i := h.at[fieldPrice]; i >= 0 && names.chosen[fieldPrice] == "" {
		if _, unit := cutUnit(h.names[i]); !namesCurrency(unit, options.Currency) {
			return fmt.Errorf("%q does not look like prices in %s, the site's currency; if it is, say so with --column %q", h.names[i], options.Currency, "price="+h.names[i])
		}
	}
	return nil
}

// describe shows the guesses, so that a wrong or missed column is seen.
func (h header) describe() string {
	var used, unused []string
	for f, i := range h.at {
		if i >= 0 {
			used = append(used, fmt.Sprintf("%s=%.60q", field(f), strings.TrimSpace(h.names[i])))
		}
	}
	for i, name := range h.names {
		if !slices.Contains(h.at[:], i) && strings.TrimSpace(name) != "" {
			unused = append(unused, name)
		}
	}
	description := "columns: " + strings.Join(used, ", ")
	if len(unused) > 0 {
		description += "; not used: " + quoted(unused)
	}
	return description
}

func quoted(headers []string) string {
	const most = 40
	var list []string
	for _, name := range headers[:min(len(headers), most)] {
		list = append(list, fmt.Sprintf("%.60q", strings.TrimSpace(name)))
	}
	if len(headers) > most {
		list = append(list, fmt.Sprintf("and %d more", len(headers)-most))
	}
	return strings.Join(list, ", ")
}
