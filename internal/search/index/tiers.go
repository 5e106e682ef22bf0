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
	// inName and anywhere take the words in any order.
	inName
	anywhere
)

// tier is one grade of relevance.
type tier struct {
	closeness closeness
	scope     scope
}

// tiers run from the best match to the worst. The last holds every shop that matches at all.
var tiers = []tier{
	{exact, wholeName}, {exact, inName}, {exact, anywhere},
	{partial, startOfName}, {partial, inName}, {partial, anywhere},
	{mistyped, wholeName}, {mistyped, inName}, {mistyped, anywhere},
}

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
		sources := []endings{m.walk(m.segment.nameWords, m.segment.named, start, t.closeness)}
		if t.scope == anywhere {
			sources = append(sources,
				m.walk(m.segment.labelWords, m.segment.labelled, start, t.closeness),
				m.walk(m.types.words, m.ofTypes, start, t.closeness))
		}
		for _, source := range sources {
			for end, sets := range source {
				if start > 0 {
					sets = intersection(reached[start], sets)
				}
				reached[end] = append(reached[end], sets...)
			}
		}
	}
	return roaring.And(among, union(reached[m.phrase.end()]))
}

func (m *matcher) walk(in *dictionary, shopsOf func(suffixes) *roaring.Bitmap, start int, allowed closeness) endings {
	key := walkKey{in, start, allowed}
	if m.known[key] == nil {
		ends := endings{}
		for found := range m.phrase.matches(in.all(), start, allowed) {
			ends[found.end] = append(ends[found.end], shopsOf(found.words))
		}
		m.known[key] = ends
	}
	return m.known[key]
}

func (m *matcher) ofTypes(words suffixes) *roaring.Bitmap {
	return union(slice.Map(words.owners(), func(position uint32) *roaring.Bitmap {
		return m.segment.byType.get(m.types.ids[position])
	}))
}
