package index

import "math"

// Order is a way to list shops.
type Order int

// Ratings list from the highest, distances and prices from the lowest.
const (
	ByDistance Order = iota
	ByRating
	ByRatingCount
	ByRecommendation
	ByPrice
	// ByRelevance lists by tier, then by distance, and then by recommendation.
	ByRelevance
	orders
)

// A rank is a shop's place in an order, turned so that the lowest always comes first.
type rank struct{ Key, ID int64 }

func (r rank) before(other rank) bool {
	return r.Key < other.Key || r.Key == other.Key && r.ID < other.ID
}

// The key of ByRelevance holds the tier, the distance and the recommendation, from high bits to low.
const (
	tierShift     = 58
	distanceShift = 31
)

// fixedRank is the part of a shop's rank that does not depend on the search.
func (o Order) fixedRank(e *entry) rank {
	switch o {
	case ByRating:
		return rank{^int64(e.rating), ^e.id}
	case ByRatingCount:
		return rank{^int64(e.ratingCount), ^e.id}
	case ByRecommendation:
		return rank{^int64(e.recommendation), ^e.id}
	case ByPrice:
		return rank{e.price, e.id}
	case ByRelevance:
		return rank{int64(math.MaxInt32 - e.recommendation), e.id}
	}
	return rank{ID: e.id}
}

// distanceKey is what a distance adds to the key of a rank.
func (o Order) distanceKey(meters float64) int64 {
	switch o {
	case ByDistance:
		return int64(meters * 1000)
	case ByRelevance:
		// Its 27 bits count millimetres as far as this, and metres from there to the far side of the earth.
		const fine = 100_000
		return int64(min(meters, fine)*1000+max(meters-fine, 0)) << distanceShift
	}
	return 0
}

// turn converts a rank to the numbers in a cursor, and back. Clients' cursors hold these very numbers.
func (o Order) turn(r rank) rank {
	if o == ByRating || o == ByRatingCount || o == ByRecommendation {
		return rank{^r.Key, ^r.ID}
	}
	return r
}
