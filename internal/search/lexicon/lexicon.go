// Package lexicon knows how people word a search: which words are filler, and which stand for each other.
package lexicon

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/fold"
)

//go:embed synonyms.txt
var builtIn string

// Lexicon is groups of words that mean the same.
type Lexicon struct {
	// others is keyed by an entry's folded words, run together.
	others map[string][]string
	// longest is the most characters in a key.
	longest int
}

// Read returns the built-in groups, with those of a file if path is not empty.
func Read(path string) (*Lexicon, error) {
	l := &Lexicon{others: map[string][]string{}}
	l.addNumbers()
	lo.Must0(l.addLines(builtIn))
	if path == "" {
		return l, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(content) || bytes.ContainsRune(content, 0) {
		return nil, fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", path)
	}
	if err := l.addLines(string(content)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return l, nil
}

// addLines takes a group from each line. Its entries are set apart by commas or the like, or else by spaces.
func (l *Lexicon) addLines(text string) error {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		line, _, _ = strings.Cut(fold.Text(strings.ReplaceAll(line, "\t", ",")), "#")
		group := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",;、=:|", r) })
		if len(group) == 1 {
			group = strings.Fields(line)
		}
		group = lo.Compact(lo.Map(group, func(entry string, _ int) string { return strings.Join(fold.Words(entry), " ") }))
		if len(group) == 1 {
			return fmt.Errorf("line %d has only %q; put the words that mean the same on one line, with commas between", i+1, group[0])
		}
		l.add(group...)
	}
	return nil
}

func (l *Lexicon) add(group ...string) {
	for _, entry := range group {
		key := fold.Kana(strings.ReplaceAll(entry, " ", ""))
		l.others[key] = lo.Union(l.others[key], lo.Without(group, entry))
		l.longest = max(l.longest, utf8.RuneCountInString(key))
	}
}

func (l *Lexicon) addNumbers() {
	small := strings.Fields(`zero one two three four five six seven eight nine ten
		eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen`)
	tens := strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
	for n := range 100 {
		switch {
		case n < 20:
			l.add(strconv.Itoa(n), small[n])
		case n%10 == 0:
			l.add(strconv.Itoa(n), tens[n/10-2])
		default:
			l.add(strconv.Itoa(n), tens[n/10-2]+" "+small[n%10])
		}
	}
	for n, numeral := range strings.Split("零一二三四五六七八九十", "") {
		l.add(strconv.Itoa(n), numeral)
	}
}

// Variant is another way to say some of a query.
type Variant struct {
	// From and To count characters in the query's words, run together.
	From, To int
	Text     string
}

// Variants takes folded words. A nil Lexicon knows only plurals.
func (l *Lexicon) Variants(words []string) (variants []Variant) {
	var characters []rune
	// isEdge says, for each position, whether a word may begin or end there.
	var isEdge []bool
	for _, word := range words {
		from := len(characters)
		for i, r := range fold.Kana(word) {
			characters, isEdge = append(characters, r), append(isEdge, i == 0 || fold.IsUnspaced(r))
		}
		for _, form := range OtherNumber(word) {
			for _, text := range append([]string{form}, l.synonymsOf(form)...) {
				variants = append(variants, Variant{from, len(characters), text})
			}
		}
	}
	isEdge = append(isEdge, true)
	for from := range characters {
		for to := from + 1; l != nil && isEdge[from] && to <= min(len(characters), from+l.longest); to++ {
			if !isEdge[to] {
				continue
			}
			for _, text := range l.others[string(characters[from:to])] {
				variants = append(variants, Variant{from, to, text})
			}
		}
	}
	return variants
}

// synonymsOf leaves out short words, so that "sts" does not find a street.
func (l *Lexicon) synonymsOf(word string) []string {
	if l == nil || len(word) < 4 {
		return nil
	}
	return l.others[word]
}

// OtherNumber returns the plurals of an English word, or its singulars: those of the likely spellings that have its stem.
func OtherNumber(word string) []string {
	const shortest = 3
	if len(word) < shortest || strings.ContainsFunc(word, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return nil
	}
	var likely []string
	for _, endings := range [][2]string{{"", "s"}, {"", "es"}, {"y", "ies"}} {
		for _, pair := range [][2]string{endings, {endings[1], endings[0]}} {
			if start, ok := strings.CutSuffix(word, pair[0]); ok && len(start+pair[1]) >= shortest {
				likely = append(likely, start+pair[1])
			}
		}
	}
	stem := english.Stem(word, true)
	return slices.DeleteFunc(likely, func(form string) bool { return english.Stem(form, true) != stem })
}
