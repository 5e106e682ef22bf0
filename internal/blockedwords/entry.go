package blockedwords

import (
	"slices"
	"unicode"

	"github.com/tandian/tandian/internal/platform/fold"
)

// entry is one word or phrase of the list.
type entry struct {
	phrase string
	tokens []token
	// accented is true if it was typed with accents or tone marks. Other marks would make other words.
	accented bool
	// innocent is true for a phrase that may be used though it holds a blocked one.
	// Chinese has no spaces to show where a word ends, so only the list can say.
	innocent bool
}

func newEntry(phrase string, innocent bool) entry {
	tokens := tokenize(phrase)
	return entry{
		phrase:   fold.KeepingAccents(phrase),
		tokens:   tokens,
		accented: slices.ContainsFunc(tokens, func(t token) bool { return t.spelling != "" }),
		innocent: innocent,
	}
}

// match reports whether text begins with the entry, and how many of its tokens that takes.
func (e entry) match(text []token) (length int, ok bool) {
	if !e.accepts(e.tokens[0], text[0]) {
		return 0, false
	}
	next := 1
	for i, wanted := range e.tokens[1:] {
		previous, gapStart := e.tokens[i], next
		if previous.isWord() && wanted.isWord() {
			next += fillerLength(text[next:])
		}
		if next == len(text) || !e.accepts(wanted, text[next]) {
			return 0, false
		}
		spaced := slices.ContainsFunc(text[gapStart:next+1], func(t token) bool { return t.afterSpace })
		if spaced && !allowsSpace(previous, wanted) {
			return 0, false
		}
		next++
	}
	return next, true
}

func (e entry) accepts(wanted, found token) bool {
	if e.accented && found.spelling != wanted.spelling {
		return false
	}
	return found.plain == wanted.plain
}

// fillerLength counts the symbols at the start of text that could disguise a phrase, as in 赌*博.
// Punctuation that ends a sentence or a clause is not among them.
func fillerLength(text []token) int {
	// A full stop with no space around it joins words, as in a domain name.
	if len(text) > 1 && text[0].plain == "." && text[1].isWord() && !text[0].afterSpace && !text[1].afterSpace {
		return 1
	}
	for i, t := range text {
		if t.isWord() || unicode.Is(unicode.Terminal_Punctuation, t.first) {
			return i
		}
	}
	return len(text)
}

// allowsSpace reports whether text may have a space between two neighbours of an entry. A space means
// nothing in Chinese and Japanese, whereas it ends a word in Korean and a sentence in Thai.
func allowsSpace(left, right token) bool {
	return right.afterSpace || isChineseOrJapanese(left.first) || isChineseOrJapanese(right.first)
}

func isChineseOrJapanese(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
