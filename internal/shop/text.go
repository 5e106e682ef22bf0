package shop

import (
	"strings"
	"unicode"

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
