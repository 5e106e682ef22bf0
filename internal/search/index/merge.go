package index

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// mergeRatio trades the number of segments that a search visits against how often a shop is indexed again.
const mergeRatio = 4

// Compact merges the larger segments when that is due. It may take seconds, and holds up neither searches nor updates.
func (x *Index) Compact() {
	x.compacting.Lock()
	defer x.compacting.Unlock()
	sources := dueForMerge(x.current.Load().parts, false)
	if len(sources) < 2 {
		return
	}
	merged := merge(sources)
	x.change(func(next *snapshot) {
		for _, source := range sources {
			merged = merged.without(next.struckSince(source))
		}
		next.replace(sources, merged)
	})
}

// dueForMerge returns the newest of the small or of the large parts, going back for as long as they add up to a fair
// share of the one before.
func dueForMerge(parts []part, small bool) (due []part) {
	total := 0
	for _, p := range slices.Backward(parts) {
		if (len(p.entries) < smallSegment) != small {
			continue
		}
		if due != nil && total*mergeRatio < p.size() {
			break
		}
		due, total = append(due, p), total+p.size()
	}
	return due
}

func merge(parts []part) part {
	var shops Builder
	for _, p := range parts {
		for slot := range roaring.Values(p.live) {
			shops.Add(p.shop(slot))
		}
	}
	return shops.build()
}

// struckSince returns the IDs of the shops that have left a part since an earlier snapshot.
func (s *snapshot) struckSince(earlier part) (ids []int64) {
	struck := earlier.live
	if i := slices.IndexFunc(s.parts, earlier.sameSegment); i >= 0 {
		struck = roaring.AndNot(struck, s.parts[i].live)
	}
	for slot := range roaring.Values(struck) {
		ids = append(ids, earlier.entries[slot].id)
	}
	return ids
}

// replace puts the merged part where the oldest of its sources stood.
func (s *snapshot) replace(sources []part, merged part) {
	isSource := func(p part) bool { return slices.ContainsFunc(sources, p.sameSegment) }
	position := max(slices.IndexFunc(s.parts, isSource), 0)
	s.parts = slices.Insert(slices.DeleteFunc(s.parts, isSource), position, merged)
}

func (p part) sameSegment(other part) bool { return p.segment == other.segment }
