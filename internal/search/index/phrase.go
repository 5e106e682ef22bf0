package index

import (
	"slices"
	"unicode"

	"github.com/tandian/tandian/internal/platform/fold"
)

// Lengths in letters. Shorter words have too many neighbours for a typo to be told from another word.
const (
	// minTypoWord may lack a letter or have two swapped. From minAnyTypo, one may also be wrong or extra.
	minTypoWord = 4
	minAnyTypo  = 5
	// minUnfinishedTypo may have a typo and be unfinished too.
	minUnfinishedTypo = 6
	// minFragment is the shortest piece that a word may be cut into. Two Chinese characters are enough.
	minFragment = 3
)

// phrase is what a person typed, with its words run together. Position i lies before letters[i].
type phrase struct {
	letters []letter
	words   int
}

type letter struct {
	text string
	// beginsWord is true after a space or punctuation.
	beginsWord bool
	mayBeTypo  bool
	isChinese  bool
}

func newPhrase(typed string) phrase {
	words := fold.Words(typed)
	if isAnd := func(word string) bool { return word == "and" }; len(words) > 1 {
		words = slices.DeleteFunc(words, isAnd)
	}
	p := phrase{words: len(words)}
	for _, word := range words {
		runes := []rune(word)
		for i, r := range runes {
			p.letters = append(p.letters, letter{
				text: string(r), beginsWord: i == 0, isChinese: unicode.Is(unicode.Han, r),
				mayBeTypo: len(runes) >= minTypoWord && isAlphabetic(r),
			})
		}
	}
	return p
}

// isAlphabetic reports whether r can be a typo. A wrong digit or Chinese character makes another name.
func isAlphabetic(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && !fold.IsUnspaced(r)
}

func (p phrase) end() int { return len(p.letters) }

func (p phrase) isBetweenWords(position int) bool {
	return position == p.end() || p.letters[position].beginsWord
}

// isFragment reports whether the letters between two positions are enough to look for on their own, although they
// were typed as part of a longer word.
func (p phrase) isFragment(from, to int) bool {
	if p.letters[from].isChinese {
		return to-from >= 2 || to == p.end()
	}
	return to-from >= minFragment
}
