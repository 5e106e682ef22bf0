// Package page is the one way to read a list: select places, load their rows,
// leave out what the viewer may not see, and refill. A page continues from the
// sort key and ID of the last item seen, so it is not moved by what is added or
// removed before it.
package page

import (
	"cmp"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/slice"
)

const (
	defaultSize = 10
	// MaxSize is the largest `first`.
	MaxSize = 100
)

// Request is a client's paging arguments.
type Request struct {
	First *int
	After *string
}

// Window is a checked Request.
type Window struct {
	Size int
	// After is the last place seen, or nil for the first page.
	After *Place
}

// Window checks the request for a list of this kind.
func (r Request) Window(kind Kind) (Window, error) {
	window := Window{Size: lo.FromPtrOr(r.First, defaultSize)}
	if window.Size < 0 || window.Size > MaxSize {
		return window, fault.New(fault.BadUserInput, "first must be from 0 to %d, not %d", MaxSize, window.Size)
	}
	if r.After == nil {
		return window, nil
	}
	after, err := kind.Parse("after", *r.After)
	window.After = &after
	return window, err
}

// Place is an item's position in a list.
type Place struct {
	Key, ID int64
	// Person is the user behind the item, if the list knows without loading it.
	// It is no part of a cursor.
	Person int64
}

// Compare orders places by rising key, then ID.
func Compare(a, b Place) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID)) }

// IDs lists the items at some places.
func IDs(places []Place) []int64 { return slice.Map(places, func(p Place) int64 { return p.ID }) }

// Page is one page of a list. Rows[i] is at Places[i], and is never nil.
type Page[T any] struct {
	Kind                 Kind
	Places               []Place
	Rows                 []*T
	HasNext, HasPrevious bool
}

// Packed is the start of a list as a cache keeps it: pairs of key and ID.
type Packed [][2]int64

// Pack packs places.
func Pack(places []Place) Packed {
	return slice.Map(places, func(p Place) [2]int64 { return [2]int64{p.Key, p.ID} })
}

// After returns up to limit places: from the beginning or, in a falling list, below a place.
func (p Packed) After(after *Place, limit int) []Place {
	places := make([]Place, 0, min(limit, len(p)))
	for _, pair := range p {
		if len(places) == limit {
			break
		}
		if place := (Place{Key: pair[0], ID: pair[1]}); after == nil || Compare(place, *after) < 0 {
			places = append(places, place)
		}
	}
	return places
}
