// Package index finds shops in memory. It knows nothing of the stores: package search feeds it.
//
// The shops are held in a few segments, which never change once built. A changed shop is struck from its segment and
// put in a new small one, and small segments are merged into larger ones. So a search takes no lock, and a change
// costs little however many shops there are.
package index

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"
)

// Segments with fewer shops than smallSegment are merged at once by Update, and the others later by Compact.
const smallSegment = 512

// Index is safe for concurrent use.
type Index struct {
	current atomic.Pointer[snapshot]
	// writing is held to replace the snapshot, and compacting for the whole of a long merge.
	writing, compacting sync.Mutex
}

// snapshot is the index at one moment.
type snapshot struct {
	// parts are listed oldest first, which is also roughly largest first.
	parts []part
	types *typeNames
}

// part is a segment, and those of its shops that have not changed since it was built.
type part struct {
	*segment
	live *roaring.Bitmap
}

func (p part) size() int { return int(p.live.GetCardinality()) }

// New returns an index of the shops in the builder.
func New(shops *Builder) *Index {
	x := &Index{}
	x.current.Store(&snapshot{parts: withoutEmpty([]part{shops.build()}), types: newTypeNames(nil)})
	return x
}

// Size is how many shops the index holds.
func (x *Index) Size() (shops int) {
	for _, p := range x.current.Load().parts {
		shops += p.size()
	}
	return shops
}

// change replaces the snapshot with an edited copy.
func (x *Index) change(edit func(next *snapshot)) {
	x.writing.Lock()
	defer x.writing.Unlock()
	next := *x.current.Load()
	next.parts = slices.Clone(next.parts)
	edit(&next)
	next.parts = withoutEmpty(next.parts)
	x.current.Store(&next)
}

func withoutEmpty(parts []part) []part {
	return slices.DeleteFunc(parts, func(p part) bool { return p.live.IsEmpty() })
}

// SetTypes gives the names of the shop types, by ID.
func (x *Index) SetTypes(names map[int64]string) {
	if !maps.Equal(names, x.current.Load().types.names) {
		x.change(func(next *snapshot) { next.types = newTypeNames(names) })
	}
}

// Update adds or replaces shops with distinct IDs, and removes those that are closed.
func (x *Index) Update(shops []Shop) {
	var added Builder
	ids := make([]int64, len(shops))
	for i, shop := range shops {
		added.Add(shop)
		ids[i] = shop.ID
	}
	x.change(func(next *snapshot) {
		for i, p := range next.parts {
			next.parts[i] = p.without(ids)
		}
		next.parts = append(next.parts, added.build())
		if small := dueForMerge(next.parts, true); len(small) > 1 {
			next.replace(small, merge(small))
		}
	})
}

func (p part) without(ids []int64) part {
	struck := roaring.New()
	for _, id := range ids {
		if slot, ok := p.slotOf(id); ok {
			struck.Add(slot)
		}
	}
	if struck.IsEmpty() {
		return p
	}
	return part{p.segment, roaring.AndNot(p.live, struck)}
}
