package index

import (
	"strings"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/tandian/tandian/internal/platform/fold"
)

// label is an area or a tag, in all the spellings that fold alike.
type label struct {
	folded string
	// text is the spelling that sorts first, so that every instance shows the same.
	text  string
	shops *roaring.Bitmap
}

// labels is a segment's areas, or its tags.
type labels struct {
	all      []*label
	byFolded map[string]*label
	// words leads to positions in all.
	words *dictionary
}

// newLabels takes the position in texts of each shop's labels.
func (s *segment) newLabels(positionOf func(*entry) uint32) labels {
	lists := postings[uint32]{}
	for slot := range s.entries {
		lists.add(positionOf(&s.entries[slot]), slot)
	}
	l := labels{byFolded: map[string]*label{}}
	var words dictionaryBuilder
	for position, shops := range lists {
		for text := range strings.SplitSeq(s.texts[position], "\x00") {
			folded := fold.Text(text)
			if folded == "" {
				continue
			}
			known := l.byFolded[folded]
			if known == nil {
				known = &label{folded: folded, text: text, shops: roaring.New()}
				words.add(folded, len(l.all))
				l.all, l.byFolded[folded] = append(l.all, known), known
			}
			known.text = min(known.text, text)
			known.shops.Or(shops)
		}
	}
	l.words = words.build()
	return l
}

func (l labels) shopsOf(folded string) *roaring.Bitmap {
	if known := l.byFolded[folded]; known != nil {
		return known.shops
	}
	return noShops
}
