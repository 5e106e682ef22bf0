package fold

import (
	_ "embed"
	"strings"
	"sync"
	"unicode/utf8"
)

// Each line holds a Traditional character and then its Simplified forms, the usual one first.
//
//go:embed opencc/TSCharacters.txt
var characterTable string

var simplifiedForms = sync.OnceValue(func() map[rune]rune {
	forms := map[rune]rune{}
	for line := range strings.Lines(characterTable) {
		from, to, _ := strings.Cut(line, "\t")
		traditional, _ := utf8.DecodeRuneInString(from)
		forms[traditional], _ = utf8.DecodeRuneInString(to)
	}
	// A few Simplified forms are simplified further.
	for traditional, form := range forms {
		if further, ok := forms[form]; ok {
			forms[traditional] = further
		}
	}
	return forms
})

func simplified(r rune) rune {
	if form, ok := simplifiedForms()[r]; ok {
		return form
	}
	return r
}
