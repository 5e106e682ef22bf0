package index

import (
	"cmp"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/tandian/tandian/internal/hours"
	"github.com/tandian/tandian/internal/platform/fold"
)

// rememberedSets bounds a segment's cache. A set takes at most a bit for each shop.
const rememberedSets = 256

// segment is a fixed group of shops and the ways to find them. Sets of shops are bitmaps of their slots.
type segment struct {
	table
	// slotsByID lists the slots in the order of their shops' IDs.
	slotsByID []uint32
	tree      tree

	byType postings[int64]
	byGram postings[gram]
	// schedules are by position in texts, and nil where the hours are not understood.
	schedules []hours.Schedule

	// These lead to slots.
	nameWords, addressWords *dictionary
	areas, tags             labels

	sets *lru.Cache[setKey, *roaring.Bitmap]
}

func (b *Builder) build() part {
	s := &segment{table: table{entries: sortedByPlace(b.entries), names: b.names.String(), texts: b.texts}}
	s.sets, _ = lru.New[setKey, *roaring.Bitmap](rememberedSets) // It fails only for a size below 1.
	s.tree = newTree(s.entries)
	s.indexIDs()
	s.indexNames()
	s.areas = s.newLabels(func(e *entry) uint32 { return e.area })
	s.tags = s.newLabels(func(e *entry) uint32 { return e.tags })
	s.parseHours()
	live := roaring.New()
	live.AddRange(0, uint64(len(s.entries)))
	return part{s, live}
}

func (s *segment) indexIDs() {
	s.slotsByID, s.byType = make([]uint32, len(s.entries)), postings[int64]{}
	for slot, e := range s.entries {
		s.slotsByID[slot] = uint32(slot)
		s.byType.add(e.typeID, slot)
	}
	slices.SortFunc(s.slotsByID, func(a, b uint32) int { return cmp.Compare(s.entries[a].id, s.entries[b].id) })
}

func (s *segment) slotOf(id int64) (uint32, bool) {
	i, found := slices.BinarySearchFunc(s.slotsByID, id, func(slot uint32, id int64) int {
		return cmp.Compare(s.entries[slot].id, id)
	})
	if !found {
		return 0, false
	}
	return s.slotsByID[i], true
}

func (s *segment) indexNames() {
	var words, addresses dictionaryBuilder
	s.byGram = postings[gram]{}
	for slot := range s.entries {
		name := s.name(uint32(slot))
		words.add(name, slot)
		addresses.addAsWritten(s.address(uint32(slot)), slot)
		for g := range gramsOf(name) {
			s.byGram.add(g, slot)
		}
	}
	s.nameWords, s.addressWords = words.build(), addresses.build()
}

func (s *segment) parseHours() {
	s.schedules = make([]hours.Schedule, len(s.texts))
	parsed := make([]bool, len(s.texts))
	for _, e := range s.entries {
		if !parsed[e.openHours] {
			s.schedules[e.openHours], _ = hours.Parse(s.texts[e.openHours])
			parsed[e.openHours] = true
		}
	}
}

// typeNames is kept apart from the segments, so that renaming a type rebuilds none of them.
type typeNames struct {
	names map[int64]string
	// words leads to positions in ids.
	words *dictionary
	ids   []int64
}

func newTypeNames(names map[int64]string) *typeNames {
	t := &typeNames{names: names}
	var words dictionaryBuilder
	for id, name := range names {
		words.add(fold.Text(name), len(t.ids))
		t.ids = append(t.ids, id)
	}
	t.words = words.build()
	return t
}
