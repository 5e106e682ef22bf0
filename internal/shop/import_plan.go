package shop

import (
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
)

// Reason says why a shop keeps a value that differs from a file's.
type Reason int

const (
	// SetByPerson means that a person gave the value.
	SetByPerson Reason = iota
	// MaybeSetByPerson means that the value is older than the record of who set what.
	MaybeSetByPerson
	// SetByOtherFile means that the shop had the value before this row first gave one.
	SetByOtherFile
	// InUse means that the record would close the shop, and has KeepOpen.
	InUse
)

// Kept is a value of a stored shop that a file did not change.
type Kept struct {
	ShopName, Field string
	Reason          Reason
}

// plan is what one record does to its stored shop.
type plan struct {
	// taken are the fields to write, and settled those whose value is known to be a file's.
	taken, settled []string
	kept           []Kept
	// said is what to remember of the row.
	said map[string]string
}

// planFor compares, for each field, what the row says, what it said before and what the shop has.
func (r Record) planFor(row *ent.Shop, saidBefore map[string]string) plan {
	p := plan{said: lo.Assign(saidBefore)}
	says, wanted, stored := r.said(), r.texts(), textsOf(row)
	maps.Copy(p.said, says)
	for _, field := range Fields {
		text, isGiven := says[field]
		if !isGiven {
			continue
		}
		before, wasGiven := saidBefore[field]
		keep := func(reason Reason) { p.kept = append(p.kept, Kept{row.Name, field, reason}) }
		isUnsure := slices.Contains(row.UnsureFields, field)
		switch {
		case wanted[field] == stored[field]:
			p.settled = append(p.settled, field)
		case field == FieldClosed && text != "" && r.KeepOpen:
			keep(InUse)
			// The closing is not remembered, so that a later import tries again.
			p.said[field] = ""
		case slices.Contains(r.Replace, field):
			p.take(field)
		case slices.Contains(row.EditedFields, field):
			keep(SetByPerson)
		case field == FieldLocation && isUnsure && stored[field] == locationText(r.Unshifted):
			// The shop stands where this file put it when it was read without its datum.
			p.take(field)
		case isUnsure:
			keep(MaybeSetByPerson)
		case wasGiven && text == before:
			// The row has not changed, so another file has the later word.
		case text == "" && stored[field] != before:
			// A row clears only what it gave.
		case !wasGiven && stored[field] != "":
			keep(SetByOtherFile)
		default:
			p.take(field)
		}
	}
	return p
}

func (p *plan) take(field string) {
	p.taken = append(p.taken, field)
	p.settled = append(p.settled, field)
}

// said spells the record's fields. Its type goes by name, since an ID changes when types are merged.
func (r Record) said() map[string]string {
	texts := r.texts()
	if r.TypeName != "" {
		texts[FieldType] = typeKey(r.TypeName)
	}
	return texts
}

// HasPlaceOf reports whether the record gives the location that the source last gave.
func (r Record) HasPlaceOf(source *ent.ShopSource) bool {
	return locationText(*r.Location.Value) == source.Said[FieldLocation]
}
