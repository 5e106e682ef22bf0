package index

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tandian/tandian/internal/platform/fold"
)

// word is a word of a name, type, tag, area or address.
type word struct {
	text string
	// listed says whether a match may begin here.
	listed bool
}

// appendWords splits folded text as finely as anyone might: also at apostrophes, around numbers, and after each
// character of a script without spaces. A search may run neighbours together, so splitting loses nothing.
func appendWords(words []word, folded string) []word {
	start := -1
	finish := func(end int) {
		if start >= 0 {
			isPossessive := folded[start:end] == "s" && strings.HasSuffix(folded[:start], "'")
			words, start = append(words, word{spell(folded[start:end]), !isPossessive}), -1
		}
	}
	var previous rune
	for i, r := range folded {
		switch {
		case !fold.IsWordPart(r):
			finish(i)
			if r == '&' {
				words = append(words, word{"and", true})
			}
		case start < 0:
			start = i
		case unicode.IsMark(r):
			continue
		case fold.IsUnspaced(r) || fold.IsUnspaced(previous) || unicode.IsNumber(r) != unicode.IsNumber(previous):
			finish(i)
			start = i
		}
		previous = r
	}
	finish(len(folded))
	return words
}

type dictionaryBuilder struct {
	text     strings.Builder
	suffixes []suffix
	// These are reused from one text to the next.
	words, usual, other []word
}

// addAsWritten lists a folded text.
func (b *dictionaryBuilder) addAsWritten(folded string, owner int) {
	if b.words = appendWords(b.words[:0], folded); len(b.words) > 0 {
		b.addLine(b.words, owner)
	}
}

// add also lists a Chinese text in pinyin, and by the initials of its pinyin.
func (b *dictionaryBuilder) add(folded string, owner int) {
	b.addAsWritten(folded, owner)

	b.usual, b.other = b.usual[:0], b.other[:0]
	var initials []byte
	for _, w := range b.words {
		reading, isChinese := readingOf(w.text)
		if isChinese {
			initials = append(initials, reading.usual[0])
		} else {
			reading = readings{w.text, w.text}
		}
		b.usual = append(b.usual, word{reading.usual, isChinese})
		b.other = append(b.other, word{reading.other, isChinese})
	}
	if len(initials) > 0 {
		b.addLine(b.usual, owner)
	}
	if !slices.Equal(b.usual, b.other) {
		b.addLine(b.other, owner)
	}
	if len(initials) >= minInitials {
		b.list(owner)
		b.text.Write(initials)
		b.text.WriteString(endOfWord + endOfLine)
	}
}

func (b *dictionaryBuilder) addLine(words []word, owner int) {
	b.list(owner)
	b.text.WriteString(startOfLine)
	for _, w := range words {
		if w.listed {
			b.list(owner)
		}
		b.text.WriteString(w.text)
		b.text.WriteString(endOfWord)
	}
	b.text.WriteString(endOfLine)
}

// list adds the suffix that begins with whatever is written next.
func (b *dictionaryBuilder) list(owner int) {
	b.suffixes = append(b.suffixes, suffix{offset: uint32(b.text.Len()), owner: uint32(owner)})
}

func (b *dictionaryBuilder) build() *dictionary {
	count := len(b.suffixes)
	d := &dictionary{text: b.text.String(), offsets: make([]uint32, count), owners: make([]uint32, count)}
	sortSuffixes(b.suffixes, d.text, 0)
	for i, s := range b.suffixes {
		d.offsets[i], d.owners[i] = s.offset, s.owner
	}
	return d
}
