package index

import (
	"math"
	"strings"

	"github.com/tandian/tandian/internal/geo"
)

// UnknownPrice is above every price, so that it sorts last and passes no limit.
const UnknownPrice = math.MaxInt64

// Shop is what the index knows of a shop.
type Shop struct {
	ID, TypeID int64
	Location   geo.Location
	Price      int64
	// Rating and Recommendation are in millionths of a star. Rating is 0 for an unrated shop.
	Rating, Recommendation, RatingCount int32
	// These have been through fold.Text.
	FoldedName, FoldedAddress string
	// Tags are separated by NUL, which no tag contains.
	Area, Tags, OpenHours string
	Closed                bool
}

// entry is a Shop without pointers, so that the garbage collector need not look at a million of them.
type entry struct {
	id, typeID                          int64
	location                            geo.Location
	price                               int64
	rating, recommendation, ratingCount int32
	nameStart, nameEnd, addressEnd      uint32
	// These three are positions in table.texts.
	area, tags, openHours uint32
}

// table holds shops compactly. A shop's position in it is its slot.
type table struct {
	entries []entry
	// names holds every name and address, end to end, and texts each other distinct text once.
	names string
	texts []string
}

func (t *table) name(slot uint32) string {
	e := &t.entries[slot]
	return t.names[e.nameStart:e.nameEnd]
}

func (t *table) address(slot uint32) string {
	e := &t.entries[slot]
	return t.names[e.nameEnd:e.addressEnd]
}

func (t *table) shop(slot uint32) Shop {
	e := &t.entries[slot]
	return Shop{
		ID: e.id, TypeID: e.typeID, Location: e.location, Price: e.price,
		Rating: e.rating, Recommendation: e.recommendation, RatingCount: e.ratingCount,
		FoldedName: t.name(slot), FoldedAddress: t.address(slot),
		Area: t.texts[e.area], Tags: t.texts[e.tags], OpenHours: t.texts[e.openHours],
	}
}

// Builder collects the shops of one segment. Its zero value is ready to use.
type Builder struct {
	entries   []entry
	names     strings.Builder
	texts     []string
	positions map[string]uint32
}

// Add takes a shop whose ID it has not seen, and ignores a closed one.
func (b *Builder) Add(shop Shop) {
	if shop.Closed {
		return
	}
	nameStart := b.names.Len()
	b.names.WriteString(shop.FoldedName)
	nameEnd := b.names.Len()
	b.names.WriteString(shop.FoldedAddress)
	b.entries = append(b.entries, entry{
		id: shop.ID, typeID: shop.TypeID, location: shop.Location, price: shop.Price,
		rating: shop.Rating, recommendation: shop.Recommendation, ratingCount: shop.RatingCount,
		nameStart: uint32(nameStart), nameEnd: uint32(nameEnd), addressEnd: uint32(b.names.Len()),
		area: b.intern(shop.Area), tags: b.intern(shop.Tags), openHours: b.intern(shop.OpenHours),
	})
}

func (b *Builder) intern(text string) uint32 {
	if b.positions == nil {
		b.positions = map[string]uint32{}
	}
	position, ok := b.positions[text]
	if !ok {
		position = uint32(len(b.texts))
		b.texts, b.positions[text] = append(b.texts, text), position
	}
	return position
}
