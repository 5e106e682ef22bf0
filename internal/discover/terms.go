package discover

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/fold"
)

func wordsOf(text string) []string { return fold.Words(fold.Kana(fold.Text(text))) }

func isUnspaced(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return fold.IsUnspaced(first)
}

// pairsOf returns each two neighbouring characters of a word.
func pairsOf(word string) (pairs []string) {
	characters := []rune(word)
	for i := range len(characters) - 1 {
		pairs = append(pairs, string(characters[i:i+2]))
	}
	return pairs
}

// termsOf lists a text's words. Chinese and the like do not show where a word ends, so they are listed by each
// character and each pair. "Nora's" is found as "noras" and as "nora".
func termsOf(text string) (terms []string) {
	words := wordsOf(text)
	if strings.ContainsAny(text, "'’") {
		words = append(words, wordsOf(strings.NewReplacer("'", " ", "’", " ").Replace(text))...)
	}
	for _, word := range words {
		switch {
		case isUnspaced(word):
			terms = append(append(terms, strings.Split(word, "")...), pairsOf(word)...)
		case utf8.RuneCountInString(word) <= maxQuery:
			terms = append(terms, word)
		}
	}
	return lo.Uniq(terms)
}

// search is what a person typed.
type search struct {
	terms []string
	// runs are the words that the terms do not settle, since a text may have all their pairs but not in a row.
	runs []string
}

func newSearch(typed string) (s search) {
	for _, word := range lo.Uniq(wordsOf(typed)) {
		pairs := pairsOf(word)
		switch {
		case isUnspaced(word) && len(pairs) > 1:
			s.terms, s.runs = append(s.terms, pairs...), append(s.runs, word)
		case len(pairs) < maxQuery:
			s.terms = append(s.terms, word)
		default: // Folding has made it longer than any term.
			return search{}
		}
	}
	return s
}

// confirm sets to nil the rows whose text lacks one of the runs.
func confirm[T any](s search, rows []*T, textOf func(*T) string) []*T {
	if len(s.runs) == 0 {
		return rows
	}
	for i, row := range rows {
		if row == nil {
			continue
		}
		text := fold.Kana(fold.Text(textOf(row)))
		if slices.ContainsFunc(s.runs, func(run string) bool { return !strings.Contains(text, run) }) {
			rows[i] = nil
		}
	}
	return rows
}
