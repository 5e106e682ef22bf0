package index

import (
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/slice"
)

// wording is a query's words, both as typed and without their filler. A shop may match either, so that Best Pizza is
// found by its name.
type wording struct {
	// These have a matcher for each part. typed is nil if there is no filler.
	typed, meant []*matcher
	// isKind says that the words name a kind of shop to be found near a point, and isOnlyKind that they are unlikely to
	// mean one shop's name.
	isKind, isOnlyKind bool
}

func (s *Search) newWording(typed, meant []string) *wording {
	if len(typed) > 1 {
		typed = lo.Without(typed, "and")
	}
	if len(meant) == 0 {
		meant = typed
	}
	w := &wording{meant: s.matchers(meant)}
	if !slices.Equal(typed, meant) {
		w.typed = s.matchers(typed)
	}
	if s.query.Near == nil || len(meant) == 0 {
		return w
	}
	// A word that is only part of a tag, as "coffee" is of "coffee shop", counts once a few shops have it.
	const few = 3
	ofKind, isWhole := uint64(0), false
	for i, m := range w.meant {
		ofKind += m.shopsIn(tier{exact, inKind}, s.parts[i].live).GetCardinality()
		isWhole = isWhole || m.isWholeKind()
	}
	w.isKind = isWhole || ofKind >= few
	w.isOnlyKind = isWhole || w.isKind && len(meant) == 1
	return w
}

func (s *Search) matchers(words []string) []*matcher {
	phrase := newPhrase(words, s.lexicon)
	return slice.Map(s.parts, func(p part) *matcher {
		return &matcher{phrase: phrase, segment: p.segment, types: s.types, known: map[walkKey]endings{}}
	})
}

// grade is a tier, the phrases that may reach it, and its number in a cursor.
type grade struct {
	number  int
	tier    tier
	phrases [][]*matcher
}

func (w *wording) grade(number int, t tier) grade {
	if w.typed == nil {
		return grade{number, t, [][]*matcher{w.meant}}
	}
	return grade{number, t, [][]*matcher{w.meant, w.typed}}
}

// grades puts first the names that have the filler too. Whoever asks for a kind of food wants the nearest, whether its
// name says so or its tags, so the tiers of names then join the next.
func (w *wording) grades() (grades []grade) {
	asName, inNames := tier{exact, wholeName}, tier{exact, inName}
	if w.typed != nil {
		grades = []grade{{-2, asName, [][]*matcher{w.typed}}, {-1, inNames, [][]*matcher{w.typed}}}
	}
	for number, t := range tiers {
		if t != asName || !w.isOnlyKind {
			grades = append(grades, w.grade(number, t))
		}
	}
	return slices.DeleteFunc(grades, func(g grade) bool { return g.tier == inNames && w.isKind })
}

func (g grade) shopsIn(part int, among *roaring.Bitmap) *roaring.Bitmap {
	return union(slice.Map(g.phrases, func(matchers []*matcher) *roaring.Bitmap { return matchers[part].shopsIn(g.tier, among) }))
}
