package fold

import (
	"strings"
	"unicode"
)

// Words folds text and splits it at spaces and punctuation. An apostrophe is dropped and splits nothing, so that
// "Nora’s" is "noras". A run of a script that is written without spaces is one word: "KFC湖滨店" is "kfc" and "湖滨店".
func Words(text string) []string {
	folded := strings.ReplaceAll(Text(text), "'", "")
	var words []string
	for run := range strings.FieldsFuncSeq(folded, func(r rune) bool { return !IsWordPart(r) }) {
		start, unspaced := 0, false
		for i, r := range run {
			if unicode.IsMark(r) {
				continue
			}
			if i > 0 && IsUnspaced(r) != unspaced {
				words, start = append(words, run[start:i]), i
			}
			unspaced = IsUnspaced(r)
		}
		words = append(words, run[start:])
	}
	return words
}

// IsWordPart reports whether r is a letter, a digit or a mark.
func IsWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// IsUnspaced reports whether r belongs to a script whose words are run together, so that a word may begin at any
// character. Korean counts, since its names are usually written that way.
func IsUnspaced(r rune) bool {
	const firstThai, kanaLongVowel = '\u0e00', 'ー'
	return r >= firstThai && (r == kanaLongVowel || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}
