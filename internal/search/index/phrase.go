package index

import (
	"strings"
	"unicode"

	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/search/lexicon"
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
	// isFinished forbids the last word to be the start of a longer one.
	isFinished bool
}

type letter struct {
	text string
	// beginsWord is true after a space or punctuation.
	beginsWord bool
	mayBeTypo  bool
	isChinese  bool
	// variants are other ways to say what begins here.
	variants []variant
}

// variant is whole words of a dictionary, which stand for the phrase's letters up to a position.
type variant struct {
	text string
	end  int
}

// newPhrase takes folded words.
func newPhrase(words []string, known *lexicon.Lexicon) phrase {
	p := phrase{words: len(words)}
	// positions turns a count of the words' characters into a count of letters, since a Korean syllable is several.
	var positions []int
	for _, word := range words {
		characters := []rune(word)
		for i, character := range characters {
			positions = append(positions, p.end())
			for j, r := range spell(string(character)) {
				p.letters = append(p.letters, letter{
					text: string(r), beginsWord: i == 0 && j == 0, isChinese: unicode.Is(unicode.Han, r),
					mayBeTypo: len(characters) >= minTypoWord && isAlphabetic(r),
				})
			}
		}
	}
	positions = append(positions, p.end())
	for _, other := range known.Variants(words) {
		var text strings.Builder
		for _, w := range appendWords(nil, other.Text) {
			text.WriteString(w.text + endOfWord)
		}
		first := &p.letters[positions[other.From]]
		first.variants = append(first.variants, variant{text.String(), positions[other.To]})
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
