package index

import (
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

// ranking keeps the best shops that a search has met so far.
type ranking struct {
	Query
	Order    Order
	Limit    int
	centre   point
	maxPrice int64
	after    rank
	// best is sorted, and holds at most Limit.
	best []rank

	// These are the segment and tier being considered.
	segment *segment
	tierKey int64
}

func newRanking(query Query, order Order, after *page.Place, limit int) *ranking {
	r := &ranking{Query: query, Order: order, Limit: limit, maxPrice: UnknownPrice, after: rank{math.MinInt64, math.MinInt64}}
	if query.Near != nil {
		r.centre = pointOf(*query.Near)
	}
	if query.MaxPrice != nil {
		r.maxPrice = int64(*query.MaxPrice)
	}
	if after != nil {
		r.after = order.turn(rank{after.Key, after.ID})
	}
	return r
}

func (r *ranking) places() []page.Place {
	return slice.Map(r.best, func(found rank) page.Place {
		turned := r.Order.turn(found)
		return page.Place{Key: turned.Key, ID: turned.ID}
	})
}

func (r *ranking) isFull() bool { return len(r.best) == r.Limit }

func (r *ranking) hasRoomFor(candidate rank) bool {
	return !r.isFull() || candidate.before(r.best[len(r.best)-1])
}

// consider ranks some shops of a segment, which all belong to one tier.
func (r *ranking) consider(s *segment, shops *roaring.Bitmap, tier int) {
	// So few are quicker to check one by one than through the tree.
	const few = 256
	r.segment, r.tierKey = s, int64(tier)<<tierShift
	switch {
	case r.Order == ByRelevance && int64(tier) < r.after.Key>>tierShift:
		// The cursor is past this tier.
	case shops.GetCardinality() <= few:
		for slot := range roaring.Values(shops) {
			r.considerShop(slot)
		}
	default:
		r.descend(shops)
	}
}

// considerShop makes the cheap checks first.
func (r *ranking) considerShop(slot uint32) {
	e := &r.segment.entries[slot]
	candidate := r.Order.fixedRank(e)
	candidate.Key += r.tierKey
	isFinal := r.Near == nil || r.Order.distanceKey(1) == 0
	if !r.hasRoomFor(candidate) || isFinal && !r.after.before(candidate) || !r.passes(slot) {
		return
	}
	if r.Near != nil {
		meters := r.Near.MetersTo(e.location)
		if meters > r.RadiusMeters {
			return
		}
		candidate.Key += r.Order.distanceKey(meters)
	}
	if r.after.before(candidate) && r.hasRoomFor(candidate) {
		position := sort.Search(len(r.best), func(i int) bool { return candidate.before(r.best[i]) })
		r.best = slices.Insert(r.best[:min(len(r.best), r.Limit-1)], position, candidate)
	}
}

// passes checks all that has no set of its own, except the radius.
func (r *ranking) passes(slot uint32) bool {
	e := &r.segment.entries[slot]
	return e.price <= r.maxPrice && int64(e.rating) >= r.MinRating &&
		(r.Bounds == nil || r.Bounds.overlaps(e.location, e.location)) &&
		(r.FoldedText == "" || strings.Contains(r.segment.name(slot), r.FoldedText))
}

// bound returns a rank that no shop below a node comes before, and false if none of them can be wanted.
func (r *ranking) bound(n *node) (rank, bool) {
	if n.lowestPrice() > r.maxPrice || n.highestRating() < r.MinRating {
		return rank{}, false
	}
	if r.Bounds != nil && !r.Bounds.overlaps(n.region.SouthWest, n.region.NorthEast) {
		return rank{}, false
	}
	bound := n.best[r.Order]
	bound.Key += r.tierKey
	if r.Near == nil {
		return bound, true
	}
	nearest, farthest := n.region.distances(r.centre)
	if nearest > r.RadiusMeters {
		return rank{}, false
	}
	bound.Key += r.Order.distanceKey(nearest)
	// What lies wholly within the cursor's distance was on earlier pages.
	lastKey := r.tierKey + r.Order.distanceKey(min(farthest, r.RadiusMeters+1))
	return bound, r.Order.distanceKey(1) == 0 || lastKey >= r.after.Key
}
