package shopfile

import (
	"fmt"

	"github.com/tandian/tandian/internal/platform/input"
)

// Row is a Shop, or the Problem that keeps it from being one.
type Row struct {
	Place   Place
	Shop    Shop
	Problem error
	Remarks []Remark
}

// Shop is one usable row.
type Shop struct {
	Identity            Identity
	Name, Type          string
	Latitude, Longitude float64
	Address, Area       Optional[string]
	Hours               Optional[string]
	Phone, Website      Optional[string]
	Tags                Optional[[]string]
	// Price is in minor units.
	Price Optional[int]
	// Closed is true for a shop that has closed for good.
	Closed Optional[bool]
}

// String shows the values that tell whether a file is being read rightly.
func (s Shop) String() string {
	text := fmt.Sprintf("%.60q, type %.60q, latitude %.6f, longitude %.6f", s.Name, s.Type, s.Latitude, s.Longitude)
	if s.Address.Value != nil {
		text += fmt.Sprintf(", address %.60q", *s.Address.Value)
	}
	return text
}

// Identity is what finds a stored shop again, with its location. The same file must always give the same
// Identity, so it is read by fixed rules, and may lack an address that the Shop has.
type Identity struct {
	// ID is the file's own identifier, if it has one.
	ID            string
	Name, Address string
}

// Optional tells an empty cell, which clears what is stored, from a missing column, which keeps it.
type Optional[T any] = input.Change[T]

// Remark is a doubt about a row that is usable all the same.
type Remark struct {
	// Kind is the same for all rows with this doubt, and follows the words "3 rows with".
	Kind   string
	Detail string
}

// Remark adds a remark to the row.
func (r *Row) Remark(kind, detail string) { r.Remarks = append(r.Remarks, Remark{kind, detail}) }

// LeaveOut remarks that the row is stored without its value for a field.
func (r *Row) LeaveOut(field string, why error) {
	r.Remark(fmt.Sprintf("an unusable %s value, which was left out", field), why.Error())
}

// Place is where a row starts.
type Place struct {
	Line int
	// Number counts the objects of a JSON file, which is often one long line. It is 0 in other formats.
	Number             int
	IsFeature, InSheet bool
}

func (p Place) String() string {
	switch {
	case p.InSheet:
		return fmt.Sprintf("row %d", p.Line)
	case p.IsFeature:
		return fmt.Sprintf("line %d (feature %d)", p.Line, p.Number)
	case p.Number > 0:
		return fmt.Sprintf("line %d (object %d)", p.Line, p.Number)
	}
	return fmt.Sprintf("line %d", p.Line)
}
