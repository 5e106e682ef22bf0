package page

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"

	"github.com/tandian/tandian/internal/platform/fault"
)

// Kind marks the cursors of one kind of list, which no other list accepts.
type Kind byte

// takenKinds is filled while packages initialise.
var takenKinds = map[Kind]bool{}

// NewKind is for package-level variables. The number is part of the cursors that
// clients hold, so it can never change, and no other list may have it.
func NewKind(number Kind) Kind {
	if takenKinds[number] {
		panic(fmt.Sprintf("two lists have the cursor kind %d", number))
	}
	takenKinds[number] = true
	return number
}

// Cursor encodes a place.
func (k Kind) Cursor(place Place) string {
	packed := append(make([]byte, 0, 1+2*binary.MaxVarintLen64), byte(k))
	packed = binary.AppendVarint(packed, place.Key)
	packed = binary.AppendVarint(packed, place.ID)
	return base64.RawURLEncoding.EncodeToString(packed)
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
