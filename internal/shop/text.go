package shop

import (
	"strings"
	"unicode"

	"github.com/samber/lo"
	"golang.org/x/text/cases"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Fold removes case, accents, character width and runs of spaces. Its result is
// stored, and tells one type from another, so it can never change. Search uses
// package fold.
func Fold(text string) string {
	folding := transform.Chain(norm.NFKD, runes.Remove(runes.In(unicode.Mn)), cases.Fold(), norm.NFC)
	folded, _, _ := transform.String(folding, text) // none of these fails
	return strings.Join(strings.Fields(folded), " ")
}

// grams returns the distinct runs of n characters. Release 1 finds a name by
// its runs of one and two, and may run beside this release during an upgrade.
func grams(folded string, n int) []string {
	characters := []rune(folded)
	var found []string
	for i := 0; i+n <= len(characters); i++ {
		found = append(found, string(characters[i:i+n]))
	}
	return lo.Uniq(found)
}
