package index

import (
	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/hours"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

// Query is a search. A nil or empty condition lets every shop pass.
type Query struct {
	// Words is what a person typed. FoldedText is part of the name, and like FoldedArea has been through fold.Text.
	Words, FoldedText, FoldedArea string
	TypeID                        *int64
	OpenAt                        *hours.Minute
	Bounds                        *Bounds
	Near                          *geo.Location
	RadiusMeters                  float64
	MaxPrice                      *int
	// MinRating is in millionths of a star.
	MinRating int64

	Order Order
	// After is the last place seen, if any.
	After *page.Place
	Limit int
}

// Search returns the places of the first shops that meet the query, in order.
func (x *Index) Search(query Query) []page.Place {
	current, best := x.current.Load(), newRanking(query)
	phrase := newPhrase(query.Words)
	candidates := slice.Map(current.parts, func(p part) *roaring.Bitmap { return p.candidates(query) })
	if query.Words == "" {
		for i, p := range current.parts {
			best.consider(p.segment, candidates[i], 0)
		}
		return best.places()
	}

	matchers := slice.Map(current.parts, func(p part) *matcher {
		return &matcher{phrase: phrase, segment: p.segment, types: current.types, known: map[walkKey]endings{}}
	})
	wanted := tiers
	if query.Order != ByRelevance {
		wanted = tiers[len(tiers)-1:]
	}
	for number, t := range wanted {
		for i, m := range matchers {
			matching := m.shopsIn(t, candidates[i])
			best.consider(m.segment, matching, number)
			if !matching.IsEmpty() && number < len(wanted)-1 {
				// A shop is listed in its best tier only.
				candidates[i] = roaring.AndNot(candidates[i], matching)
			}
		}
		if best.isFull() {
			break
		}
	}
	return best.places()
}

// candidates applies the conditions that have sets of their own. The ranking checks the others.
func (p part) candidates(query Query) *roaring.Bitmap {
	sets := p.mayContain(query.FoldedText)
	if query.FoldedArea != "" {
		sets = append(sets, p.byArea.get(query.FoldedArea))
	}
	if query.TypeID != nil {
		sets = append(sets, p.byType.get(*query.TypeID))
	}
	if query.OpenAt != nil {
		sets = append(sets, p.openAt(*query.OpenAt))
	}
	if len(sets) == 0 {
		return p.live
	}
	return roaring.FastAnd(append(sets, p.live)...)
}
