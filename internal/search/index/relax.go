package index

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/platform/slice"
)

// maxClues bounds the words that relax weighs against each other.
const maxClues = 10

// clue is one word of a query, and the shops of each part that have it and pass the other conditions.
type clue struct {
	word  string
	shops []*roaring.Bitmap
	// weight is greater the fewer shops of the whole index have the word.
	weight float64
}

// relax keeps the most telling words that some shop has together, and ignores the rest.
func (s *Search) relax(words []string) {
	words = lo.FlatMap(words, func(word string, _ int) []string { return s.cut(word) })
	if len(words) < 2 {
		return
	}
	allowed := s.passing(s.candidates)
	var clues []clue
	for _, word := range lo.Uniq(words) {
		if found := s.clueOf(word, allowed); total(found.shops) > 0 && len(clues) < maxClues {
			clues = append(clues, found)
		}
	}
	slices.SortStableFunc(clues, func(a, b clue) int { return cmp.Compare(b.weight, a.weight) })
	var best []clue
	for _, first := range clues {
		if kept := together(first, clues); weightOf(kept) > weightOf(best) {
			best = kept
		}
	}
	if best == nil {
		return
	}
	kept, ignored := lo.FilterReject(words, func(word string, _ int) bool {
		return slices.ContainsFunc(best, func(c clue) bool { return c.word == word })
	})
	s.wording, s.IgnoredWords = s.newWording(kept, kept), lo.Uniq(ignored)
}

// clueOf takes a word as it is, and looks for a typo only in a long one that no shop has.
func (s *Search) clueOf(word string, allowed []*roaring.Bitmap) clue {
	matchers := s.matchers([]string{word})
	find := func(t tier) []*roaring.Bitmap {
		return lo.Map(matchers, func(m *matcher, i int) *roaring.Bitmap { return m.shopsIn(t, s.parts[i].live) })
	}
	shops, trust := find(tier{exact, withAddress}), 1.0
	if total(shops) == 0 && utf8.RuneCountInString(word) >= minAnyTypo {
		for i, m := range matchers {
			// Only a phrase's last word may be unfinished, and this one may not stay last.
			m.phrase.isFinished = true
			shops[i] = m.inAnyOrder(anyMatch, s.parts[i].live)
		}
		trust = 0.5
	}
	rarity := math.Log1p(float64(lo.SumBy(s.parts, part.size)) / float64(max(1, total(shops))))
	return clue{word: word, shops: bothOf(shops, allowed), weight: trust * rarity}
}

// together adds to a clue each of the others that leaves some shop.
func together(first clue, others []clue) []clue {
	kept, shops := []clue{first}, first.shops
	for _, other := range others {
		if both := bothOf(shops, other.shops); other.word != first.word && total(both) > 0 {
			kept, shops = append(kept, other), both
		}
	}
	return kept
}

func bothOf(some, others []*roaring.Bitmap) []*roaring.Bitmap {
	return lo.Map(some, func(shops *roaring.Bitmap, i int) *roaring.Bitmap { return roaring.And(shops, others[i]) })
}

func total(sets []*roaring.Bitmap) int { return int(lo.SumBy(sets, (*roaring.Bitmap).GetCardinality)) }

func weightOf(clues []clue) float64 { return lo.SumBy(clues, func(c clue) float64 { return c.weight }) }

// cut splits a run of Chinese or the like into the longest pieces that the index knows, and what lies between them.
func (s *Search) cut(word string) (pieces []string) {
	const shortest, longest = 2, 8
	rest, unknown := []rune(word), ""
	if !fold.IsUnspaced(rest[0]) {
		return []string{word}
	}
	for len(rest) > 0 {
		length := min(len(rest), longest)
		for length >= shortest && !s.knows(string(rest[:length])) {
			length--
		}
		if length < shortest {
			unknown, rest = unknown+string(rest[0]), rest[1:]
			continue
		}
		pieces, unknown, rest = append(pieces, unknown, string(rest[:length])), "", rest[length:]
	}
	return lo.Compact(append(pieces, unknown))
}

func (s *Search) knows(word string) bool {
	return total(slice.Map(s.matchers([]string{word}), func(m *matcher) *roaring.Bitmap {
		return union(lo.FlatMap(m.sources(withAddress), func(in source, _ int) []*roaring.Bitmap {
			return m.walk(in, 0, exact)[m.phrase.end()]
		}))
	})) > 0
}
