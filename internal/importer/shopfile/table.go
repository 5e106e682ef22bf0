package shopfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxTitleLines is how far down the header may be.
const maxTitleLines = 50

// header is a row of a CSV file or a sheet, taken as the names of its columns.
type header struct {
	names []string
	at    positions
	// identifying locates the columns that give a shop's Identity.
	identifying positions
}

func (r *reader) newHeader(values []string) header {
	names := trimBlankEnd(values)
	return header{names: names, at: r.columns.locate(names), identifying: r.columns.match(names, &r.columns.identifying)}
}

func trimBlankEnd(values []string) []string {
	for len(values) > 0 && strings.TrimSpace(values[len(values)-1]) == "" {
		values = values[:len(values)-1]
	}
	return values
}

// isComplete reports whether the header names all that a shop needs but its type.
func (h *header) isComplete() bool {
	return h.at[fieldName] >= 0 && (h.at.hasCoordinates() || h.at[fieldPoint] >= 0)
}

// beats prefers the header that names more fields, and then the one with more cells, so that an error can list them.
func (h *header) beats(other *header) bool {
	if h.countFields() != other.countFields() {
		return h.countFields() > other.countFields()
	}
	return len(h.names) > len(other.names)
}

func (h *header) countFields() (count int) {
	for _, i := range h.at {
		if i >= 0 {
			count++
		}
	}
	return count
}

// isFiller reports whether a row is empty, or is the header again where files were joined.
func (h *header) isFiller(values []string) bool {
	values = trimBlankEnd(values)
	return len(values) == 0 || slices.Equal(values, h.names)
}

func (h *header) cells(values []string) *cells {
	c := pick(h.names, values, h.at)
	c.identity = identify(values, h.identifying)
	return c
}

// accept refuses a header that no row could be read under, and otherwise prints the columns chosen.
func (r *reader) accept(h *header) error {
	for f := range fieldCount {
		if h.at[f] < 0 && r.columns.chosen[f] != "" {
			return fmt.Errorf("--column %s: no header is %q; the headers are %s", f, r.columns.chosen[f], quoteAll(h.names))
		}
	}
	if err := r.checkRequired(h); err != nil {
		return fmt.Errorf("%w; the headers are %s", err, quoteAll(h.names))
	}
	for f := range fieldCount {
		i := h.at[f]
		isTwin := func(other string) bool { return headerKey(other) == headerKey(h.names[i]) }
		if i < 0 || !slices.ContainsFunc(h.names[i+1:], isTwin) {
			continue
		}
		// A doubt about a shop's identity or place stops the import, and one about a detail does not.
		if f <= fieldAddress || f == fieldLatitude || f == fieldLongitude || f == fieldPoint {
			return fmt.Errorf("two columns are headed %q; rename the one that is not the %s", h.names[i], f)
		}
		r.Note(fmt.Sprintf("two columns are headed %s, so neither is read; rename the one that is not the %s", quote(h.names[i]), f))
		h.at[f] = -1
	}
	var used usage
	used.add(h.cells(nil), h.names)
	r.Note(used.String())
	return nil
}

func (r *reader) checkRequired(h *header) error {
	if h.at[fieldName] < 0 {
		return errors.New(`no name column; name it with --column "name=HEADER"`)
	}
	for _, f := range []field{fieldLatitude, fieldLongitude} {
		if h.at[f] < 0 && h.at[fieldPoint] < 0 {
			return fmt.Errorf(`no %s column; name it with --column "%s=HEADER", or a column that has both coordinates `+
				`with --column "point=HEADER"`, f, f)
		}
	}
	if h.at[fieldType] < 0 && r.Type == "" {
		return errors.New(`no type column; give all shops one with --type NAME, or name it with --column "type=HEADER"`)
	}
	return nil
}
