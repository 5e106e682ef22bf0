package index

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/samber/lo"
)

// matching returns, for each part, all the shops that the search finds.
func (s *Search) matching() []*roaring.Bitmap {
	return s.passing(lo.Times(len(s.parts), s.withTheWords))
}

// passing applies to some shops of each part the conditions that have no sets of their own.
func (s *Search) passing(shops []*roaring.Bitmap) []*roaring.Bitmap {
	r := newRanking(s.query, ByRecommendation, nil, 0)
	return lo.Map(s.parts, func(p part, i int) *roaring.Bitmap {
		r.segment = p.segment
		root := len(p.tree) - 1
		if r.takesAll(&p.tree[root][0]) {
			return shops[i]
		}
		wanted := newMask(len(p.entries))
		shops[i].WriteDenseTo(wanted)
		r.sift(wanted, root, 0)
		return roaring.FromDense(wanted, true)
	})
}

// sift strikes out the shops below a node that fail. It looks at single shops only where a node has some of each.
func (r *ranking) sift(wanted mask, level, index int) {
	n := &r.segment.tree[level][index]
	leaves := wanted[index<<(level*fanOutBits) : min((index+1)<<(level*fanOutBits), len(wanted))]
	if !slices.ContainsFunc(leaves, func(word uint64) bool { return word != 0 }) {
		return
	}
	switch _, takesAny := r.bound(n); {
	case !takesAny:
		clear(leaves)
	case r.takesAll(n):
	case level == 0:
		for word := leaves[0]; word != 0; word &= word - 1 {
			bit := bits.TrailingZeros64(word)
			if slot := uint32(index*leafSize + bit); !r.passes(slot) || !r.isInReach(slot) {
				leaves[0] &^= 1 << bit
			}
		}
	default:
		for child := index << fanOutBits; child < min((index+1)<<fanOutBits, len(r.segment.tree[level-1])); child++ {
			r.sift(wanted, level-1, child)
		}
	}
}

func (r *ranking) isInReach(slot uint32) bool {
	return r.Near == nil || r.Near.MetersTo(r.segment.entries[slot].location) <= r.RadiusMeters
}

// takesAll reports whether every shop below a node is sure to pass.
func (r *ranking) takesAll(n *node) bool {
	if r.MaxPrice != nil || r.MinRating > 0 || r.FoldedText != "" || r.Bounds != nil && !r.Bounds.holds(n.region.Bounds) {
		return false
	}
	_, farthest := n.region.distances(r.centre)
	return r.Near == nil || farthest <= r.RadiusMeters
}

// Facet is a tag or an area, and how many of the shops have it.
type Facet struct {
	Value string
	Count int
}

// Facets counts the shops that a search finds.
type Facets struct {
	Total int
	// ByType is keyed by the type's ID.
	ByType map[int64]int
	// These are sorted by falling count.
	Tags, Areas []Facet
}

// Facets counts all the shops that Places would list.
func (s *Search) Facets() Facets {
	matching := s.matching()
	facets := Facets{Total: total(matching), ByType: map[int64]int{}}
	tags, areas := map[string]Facet{}, map[string]Facet{}
	for i, p := range s.parts {
		for typeID, shops := range p.byType {
			if count := int(shops.AndCardinality(matching[i])); count > 0 {
				facets.ByType[typeID] += count
			}
		}
		p.tags.count(matching[i], tags)
		p.areas.count(matching[i], areas)
	}
	largestFirst := func(a, b Facet) int { return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Value, b.Value)) }
	facets.Tags, facets.Areas = lo.Values(tags), lo.Values(areas)
	slices.SortFunc(facets.Tags, largestFirst)
	slices.SortFunc(facets.Areas, largestFirst)
	return facets
}

// count adds to facets, which are keyed by their folded text.
func (l labels) count(shops *roaring.Bitmap, facets map[string]Facet) {
	for _, label := range l.all {
		if count := int(label.shops.AndCardinality(shops)); count > 0 {
			before := facets[label.folded]
			facets[label.folded] = Facet{Value: min(cmp.Or(before.Value, label.text), label.text), Count: before.Count + count}
		}
	}
}
