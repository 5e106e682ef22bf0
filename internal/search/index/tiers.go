package index

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tandian/tandian/internal/platform/slice"
)

// scope is where a phrase's words may be found.
type scope int

const (
	// wholeName wants the name to be the phrase, and startOfName to begin with it.
	wholeName scope = iota
	startOfName
	// The rest take the words in any order. inKind is the tags and the type, and inDetails adds the name and the area.
	inName
	inKind
	inDetails
	withAddress
)

// tier is one grade of relevance.
type tier struct {
	closeness closeness
	scope     scope
}

// tiers run from the best match to the worst. The last holds every shop that matches at all.
var tiers = []tier{
	{exact, wholeName}, {exact, inName}, {exact, inDetails},
	{partial, startOfName}, {partial, inName}, {partial, inDetails},
	{exact, withAddress}, {partial, withAddress},
	{mistyped, wholeName}, {mistyped, inName}, {mistyped, inDetails}, anyMatch,
}

var anyMatch = tier{mistyped, withAddress}

// matcher finds one phrase in one segment.
type matcher struct {
	phrase  phrase
	segment *segment
	types   *typeNames
	// known keeps the walks, which tiers share.
	known map[walkKey]endings
}

type walkKey struct {
	in        *dictionary
	start     int
	closeness closeness
}

// endings lists, by the position at which a match ends, the sets of shops that have it. They are joined as late as
// can be, since that is slow for large sets, and needless if a later word is rare or matches nothing.
type endings map[int][]*roaring.Bitmap

// shopsIn returns those of some shops that match as well as a tier asks.
func (m *matcher) shopsIn(t tier, among *roaring.Bitmap) *roaring.Bitmap {
	switch {
	case m.phrase.end() == 0 || among.IsEmpty():
		return noShops
	case t.scope == startOfName && m.phrase.words == 1:
		// For one word, where it stands in a name says less than distance and rating do.
		return noShops
	case t.scope == wholeName || t.scope == startOfName:
		return roaring.And(among, m.fromStartOfName(t))
	}
	return m.inAnyOrder(t, among)
}

func (m *matcher) fromStartOfName(t tier) *roaring.Bitmap {
	var sets []*roaring.Bitmap
	for found := range m.phrase.matches(m.segment.nameWords.all().then(startOfLine), 0, t.closeness) {
		if found.end < m.phrase.end() {
			continue
		}
		words := found.words
		if t.scope == wholeName {
			words = words.thatEndTheLine()
		}
		if words.len() > 0 {
			sets = append(sets, m.segment.named(words))
		}
	}
	return union(sets)
}

// thatEndTheLine narrows a match, which may or may not have reached the end of its last word.
func (s suffixes) thatEndTheLine() suffixes {
	if ended := s.then(endOfLine); ended.len() > 0 {
		return ended
	}
	return s.then(endOfWord + endOfLine)
}

// inAnyOrder returns the shops for which the phrase can be cut into runs that each match somewhere. It works from
// left to right, keeping for each position the shops that have matched everything before it.
func (m *matcher) inAnyOrder(t tier, among *roaring.Bitmap) *roaring.Bitmap {
	reached := endings{}
	for start := range m.phrase.end() {
		if start > 0 && len(reached[start]) == 0 {
			continue
		}
		for _, source := range m.sources(t.scope) {
			for end, sets := range m.walk(source, start, t.closeness) {
				if start > 0 {
					sets = intersection(reached[start], sets)
				}
				reached[end] = append(reached[end], sets...)
			}
		}
	}
	return roaring.And(among, union(reached[m.phrase.end()]))
}

// source is a dictionary, and the way from its ranges to shops.
type source struct {
	words   *dictionary
	shopsOf func(suffixes) *roaring.Bitmap
}

func (m *matcher) sources(wanted scope) []source {
	s := m.segment
	labelled := func(in labels) source {
		return source{in.words, func(words suffixes) *roaring.Bitmap { return s.labelled(in, words) }}
	}
	names, tags, types := source{s.nameWords, s.named}, labelled(s.tags), source{m.types.words, m.ofTypes}
	switch wanted {
	case inKind:
		return []source{tags, types}
	case inDetails:
		return []source{names, tags, types, labelled(s.areas)}
	case withAddress:
		return []source{names, tags, types, labelled(s.areas), {s.addressWords, s.named}}
	}
	return []source{names}
}

func (m *matcher) walk(in source, start int, allowed closeness) endings {
	key := walkKey{in.words, start, allowed}
	if m.known[key] == nil {
		ends := endings{}
		for found := range m.phrase.matches(in.words.all(), start, allowed) {
			ends[found.end] = append(ends[found.end], in.shopsOf(found.words))
		}
		m.known[key] = ends
	}
	return m.known[key]
}

// isWholeKind reports whether the phrase is all of a tag, or of a type's name.
func (m *matcher) isWholeKind() bool {
	for _, in := range m.sources(inKind) {
		for found := range m.phrase.matches(in.words.all().then(startOfLine), 0, exact) {
			if found.end == m.phrase.end() && found.words.thatEndTheLine().len() > 0 {
				return true
			}
		}
	}
	return false
}

func (m *matcher) ofTypes(words suffixes) *roaring.Bitmap {
	return union(slice.Map(words.owners(), func(position uint32) *roaring.Bitmap {
		return m.segment.byType.get(m.types.ids[position])
	}))
}
