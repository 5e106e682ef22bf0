// Package fold removes the differences between texts that people do not mean, so that what one person typed can be
// compared with what another wrote. Its results are stored only in the full-text indexes, so a release that changes
// them must empty those in a migration.
package fold

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// punctuation maps what keyboards and editors type in place of plain punctuation. It is applied before Unicode's
// decomposition, which would turn ´ into a space and ™ into letters.
var punctuation = strings.NewReplacer(
	"’", "'", "‘", "'", "ʼ", "'", "ʻ", "'", "´", "'", "`", "'", "′", "'", "“", `"`, "”", `"`,
	"‐", "-", "‑", "-", "–", "-", "—", "-", "−", "-", "™", "", "℠", "")

// plainLetters spells the lower-case Latin letters that Unicode does not split into a letter and an accent.
var plainLetters = map[rune]string{
	'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ð': "d", 'þ': "th", 'ħ': "h", 'ı': "i", 'ŧ': "t", 'ə': "e",
}

// Text folds case, accents, character width, curly quotes, invisible characters and runs of spaces, and turns
// Traditional Chinese into Simplified. It keeps punctuation, and the marks that make a different letter, as in Thai
// and Japanese.
func Text(text string) string {
	if isASCII(text) {
		text = strings.ToLower(strings.ReplaceAll(text, "`", "'"))
	} else {
		text = foldUnicode(text, false)
	}
	return strings.Join(strings.Fields(text), " ")
}

// KeepingAccents is Text, except that accents stay, as do letters such as ø and đ.
func KeepingAccents(text string) string {
	// A Turkish İ folds to i with a second dot.
	folded := strings.ReplaceAll(foldUnicode(text, true), "i\u0307", "i")
	return strings.Join(strings.Fields(folded), " ")
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func foldUnicode(text string, keepAccents bool) string {
	var folded strings.Builder
	for _, r := range cases.Fold().String(norm.NFKD.String(punctuation.Replace(text))) {
		if plain, ok := plainLetters[r]; ok && !keepAccents {
			folded.WriteString(plain)
		} else if (keepAccents || !isAccent(r)) && !isInvisible(r) {
			folded.WriteRune(simplified(r))
		}
	}
	return norm.NFC.String(folded.String())
}

// isAccent reports whether r is a mark that people leave out when they type.
func isAccent(r rune) bool {
	const kanaVoiced, kanaSemiVoiced = '\u3099', '\u309a'
	if r == kanaVoiced || r == kanaSemiVoiced {
		return false
	}
	return unicode.IsMark(r) && unicode.In(r, unicode.Inherited, unicode.Cyrillic, unicode.Hebrew, unicode.Arabic)
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// Kana writes hiragana as katakana. Search does that and blocked words do not, since the script sets a word apart from
// its neighbours.
func Kana(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'ぁ' && r <= 'ゖ' {
			return r + 'ァ' - 'ぁ'
		}
		return r
	}, text)
}
