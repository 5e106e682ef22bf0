package index

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/hours"
	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/search/lexicon"
)

// Query is a search. A nil or empty condition lets every shop pass.
type Query struct {
	// Words is what a person typed. FoldedText is part of the name, and like the area and tags has been through fold.Text.
	Words, FoldedText, FoldedArea string
	FoldedTags                    []string
	TypeID                        *int64
	OpenAt                        *hours.Minute
	Bounds                        *Bounds
	Near                          *geo.Location
	// RadiusMeters may be infinite.
	RadiusMeters float64
	MaxPrice     *int
	// MinRating is in millionths of a star.
	MinRating int64
	// Among lists the IDs of the only shops wanted, and Except those that are not. Neither may be changed later.
	Among  *[]int64
	Except []int64
}

// Search is a query on the index as it was at one moment. It is for one goroutine.
type Search struct {
	*snapshot
	query   Query
	lexicon *lexicon.Lexicon
	// candidates has, for each part, the shops that meet the conditions which have sets of their own.
	candidates []*roaring.Bitmap
	// wording is nil if the query has no words.
	wording *wording
	// IgnoredWords were left out of the query, since nothing had all its words.
	IgnoredWords []string
}

// Search begins a search. A nil lexicon knows no other ways to say a word.
func (x *Index) Search(query Query, known *lexicon.Lexicon) *Search {
	s := &Search{snapshot: x.current.Load(), query: query, lexicon: known, IgnoredWords: []string{}}
	s.candidates = slice.Map(s.parts, func(p part) *roaring.Bitmap { return p.candidates(query) })
	if query.Words == "" {
		return s
	}
	typed := fold.Words(query.Words)
	s.wording = s.newWording(typed, lexicon.WithoutFiller(typed))
	if len(s.Places(ByRelevance, nil, 1)) == 0 {
		s.relax(lexicon.WithoutFiller(typed))
	}
	return s
}

// Places returns the places of the first shops after a place, or from the start if that is nil.
func (s *Search) Places(order Order, after *page.Place, limit int) []page.Place {
	best := newRanking(s.query, order, after, limit)
	if s.wording == nil || order != ByRelevance {
		for i, p := range s.parts {
			best.consider(p.segment, s.withTheWords(i), 0)
		}
		return best.places()
	}
	unlisted := slices.Clone(s.candidates)
	for _, g := range s.wording.grades() {
		for i, p := range s.parts {
			matching := g.shopsIn(i, unlisted[i])
			best.consider(p.segment, matching, g.number)
			if !matching.IsEmpty() && g.tier != anyMatch {
				// A shop is listed in its best tier only.
				unlisted[i] = roaring.AndNot(unlisted[i], matching)
			}
		}
		if best.isFull() {
			break
		}
	}
	return best.places()
}

// withTheWords returns a part's candidates that match at all.
func (s *Search) withTheWords(part int) *roaring.Bitmap {
	if s.wording == nil {
		return s.candidates[part]
	}
	return s.wording.grade(0, anyMatch).shopsIn(part, s.candidates[part])
}

// candidates applies the conditions that have sets of their own. The ranking checks the others.
func (p part) candidates(query Query) *roaring.Bitmap {
	sets := p.mayContain(query.FoldedText)
	if query.FoldedArea != "" {
		sets = append(sets, p.areas.shopsOf(query.FoldedArea))
	}
	for _, tag := range query.FoldedTags {
		sets = append(sets, p.tags.shopsOf(tag))
	}
	if query.TypeID != nil {
		sets = append(sets, p.byType.get(*query.TypeID))
	}
	if query.OpenAt != nil {
		sets = append(sets, p.openAt(*query.OpenAt))
	}
	if query.Among != nil {
		sets = append(sets, p.listed(*query.Among))
	}
	allowed := p.live
	if len(query.Except) > 0 {
		allowed = roaring.AndNot(allowed, p.listed(query.Except))
	}
	if len(sets) == 0 {
		return allowed
	}
	return roaring.FastAnd(append(sets, allowed)...)
}
