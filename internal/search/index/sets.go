package index

import (
	"cmp"
	"iter"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/hours"
	"github.com/tandian/tandian/internal/platform/slice"
)

// Searches share sets, so nothing changes a set once it has been built.
var noShops = roaring.New()

// postings holds the shops that have each key.
type postings[K comparable] map[K]*roaring.Bitmap

// of returns the set to add to while building.
func (p postings[K]) of(key K) *roaring.Bitmap {
	shops := p[key]
	if shops == nil {
		shops = roaring.New()
		p[key] = shops
	}
	return shops
}

func (p postings[K]) add(key K, slot int) { p.of(key).AddInt(slot) }

func (p postings[K]) get(key K) *roaring.Bitmap { return cmp.Or(p[key], noShops) }

func union(sets []*roaring.Bitmap) *roaring.Bitmap {
	switch len(sets) {
	case 0:
		return noShops
	case 1:
		return sets[0]
	}
	return roaring.FastOr(sets...)
}

// intersection takes and returns sets that stand for their union. It leaves out empty ones.
func intersection(some, others []*roaring.Bitmap) (both []*roaring.Bitmap) {
	if lo.SumBy(some, (*roaring.Bitmap).GetCardinality) > lo.SumBy(others, (*roaring.Bitmap).GetCardinality) {
		some, others = others, some
	}
	smaller := union(some)
	for _, set := range others {
		if shared := roaring.And(smaller, set); !shared.IsEmpty() {
			both = append(both, shared)
		}
	}
	// A long list would be carried through every later word.
	const mostSets = 4
	if len(both) > mostSets {
		return []*roaring.Bitmap{union(both)}
	}
	return both
}

// setKey names a set that is slow to build: the shops of a range of suffixes, those open at a minute, or those of a list.
type setKey struct {
	words  suffixes
	openAt hours.Minute
	list   *int64
}

func (s *segment) remember(key setKey, build func() *roaring.Bitmap) *roaring.Bitmap {
	shops, ok := s.sets.Get(key)
	if !ok {
		shops = build()
		s.sets.Add(key, shops)
	}
	return shops
}

func (s *segment) openAt(minute hours.Minute) *roaring.Bitmap {
	return s.remember(setKey{openAt: minute}, func() *roaring.Bitmap {
		isOpen := slice.Map(s.schedules, func(schedule hours.Schedule) bool { return schedule.IsOpen(minute) })
		open := newMask(len(s.entries))
		for slot := range s.entries {
			if isOpen[s.entries[slot].openHours] {
				open.add(uint32(slot))
			}
		}
		return roaring.FromDense(open, true)
	})
}

// listed returns the shops with some IDs. A list is known by its address, so it must not change.
func (s *segment) listed(ids []int64) *roaring.Bitmap {
	if len(ids) == 0 {
		return noShops
	}
	return s.remember(setKey{list: &ids[0]}, func() *roaring.Bitmap {
		found := newMask(len(s.entries))
		for _, id := range ids {
			if slot, ok := s.slotOf(id); ok {
				found.add(slot)
			}
		}
		return roaring.FromDense(found, true)
	})
}

// named returns the shops of a range in nameWords or addressWords.
func (s *segment) named(words suffixes) *roaring.Bitmap {
	const worthRemembering = 512
	if words.len() < worthRemembering {
		return roaring.BitmapOf(slices.Sorted(slices.Values(words.owners()))...)
	}
	return s.remember(setKey{words: words}, func() *roaring.Bitmap {
		found := newMask(len(s.entries))
		for _, slot := range words.owners() {
			found.add(slot)
		}
		return roaring.FromDense(found, true)
	})
}

// labelled returns the shops of a range in the words of some labels.
func (s *segment) labelled(in labels, words suffixes) *roaring.Bitmap {
	const worthRemembering = 8
	build := func() *roaring.Bitmap {
		return union(slice.Map(words.owners(), func(label uint32) *roaring.Bitmap { return in.all[label].shops }))
	}
	if words.len() < worthRemembering {
		return build()
	}
	return s.remember(setKey{words: words}, build)
}

// gram is a hash of one character or of two neighbours. It is short, to bound the number of sets.
type gram uint16

func gramsOf(text string) iter.Seq[gram] {
	hash := func(first, second rune) gram {
		const multiplier, bits = 0x9e3779b97f4a7c15, 14
		return gram((uint64(first)<<32 | uint64(second)) * multiplier >> (64 - bits))
	}
	return func(yield func(gram) bool) {
		var previous rune
		for _, r := range text {
			if !yield(hash(0, r)) || previous != 0 && !yield(hash(previous, r)) {
				return
			}
			previous = r
		}
	}
}

// mayContain returns sets that each hold every shop whose name contains the text: the few smallest that are known.
func (s *segment) mayContain(text string) []*roaring.Bitmap {
	const enough = 4
	sets := slice.Map(lo.Uniq(slices.Collect(gramsOf(text))), s.byGram.get)
	slices.SortFunc(sets, func(a, b *roaring.Bitmap) int { return cmp.Compare(a.GetCardinality(), b.GetCardinality()) })
	return sets[:min(len(sets), enough)]
}

// mask is a set as plain bits: one word for each leaf of the tree.
type mask []uint64

func newMask(shops int) mask { return make(mask, (shops+leafSize-1)/leafSize) }

func (m mask) add(slot uint32) { m[slot/leafSize] |= 1 << (slot % leafSize) }
