// Package page is the one way to page: by the sort key and ID of the last item
// seen, so that a page is not moved by what is added or removed before it.
package page

import (
	"encoding/base64"
	"encoding/binary"

	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	defaultSize = 10
	// MaxSize is the largest `first`.
	MaxSize = 100
)

// Kind marks the cursors of one kind of list, which no other list accepts.
type Kind byte

// The values are part of the cursors that clients hold.
const (
	Blogs Kind = iota + 1
	HotBlogs
	Feed
	LikedBlogs
	Likers
	Follows
	CommonFollows
	Comments
	Vouchers
	Orders
	ShopsByDistance
	ShopsByRating
	ShopsByRatingCount
)

// Request is a client's paging arguments.
type Request struct {
	First *int
	After *string
}

// Place is an item's position in a list.
type Place struct{ Key, ID int64 }

// Window is a checked Request.
type Window struct {
	Kind Kind
	Size int
	// After is the last place seen, if Resumed.
	After   Place
	Resumed bool
}

// Page is the places of one page's items, in order.
type Page struct {
	Kind                 Kind
	Places               []Place
	HasNext, HasPrevious bool
}

// Window checks the request for a list of this kind.
func (r Request) Window(kind Kind) (w Window, err error) {
	w = Window{Kind: kind, Size: defaultSize, Resumed: r.After != nil}
	if r.First != nil {
		w.Size = *r.First
	}
	if w.Size < 0 || w.Size > MaxSize {
		return w, fault.New(fault.BadUserInput, "first must be from 0 to %d, not %d", MaxSize, w.Size)
	}
	if w.Resumed {
		w.After, err = kind.Parse("after", *r.After)
	}
	return w, err
}

// Cut makes the page from the places that follow After: one more than fits, if
// there are that many.
func (w Window) Cut(places []Place) Page {
	return Page{Kind: w.Kind, Places: places[:min(len(places), w.Size)], HasNext: len(places) > w.Size, HasPrevious: w.Resumed}
}

// IDs lists the page's items.
func (p Page) IDs() []int64 {
	ids := make([]int64, len(p.Places))
	for i, place := range p.Places {
		ids[i] = place.ID
	}
	return ids
}

// Cursor encodes a place.
func (k Kind) Cursor(place Place) string {
	packed := append(make([]byte, 0, 1+2*binary.MaxVarintLen64), byte(k))
	return base64.RawURLEncoding.EncodeToString(binary.AppendVarint(binary.AppendVarint(packed, place.Key), place.ID))
}

// Parse decodes a cursor, blaming the named argument for a bad one.
func (k Kind) Parse(argument, cursor string) (Place, error) {
	var place Place
	if packed, _ := base64.RawURLEncoding.DecodeString(cursor); len(packed) > 1 {
		var size int
		if place.Key, size = binary.Varint(packed[1:]); size > 0 {
			place.ID, _ = binary.Varint(packed[1+size:])
		}
	}
	if k.Cursor(place) != cursor {
		return Place{}, fault.New(fault.BadUserInput, "%s is not a cursor of this list", argument)
	}
	return place, nil
}
