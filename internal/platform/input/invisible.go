package input

import (
	"strings"
	"unicode"
)

// Unicode's controls of writing direction. An embedding or an override lasts until popEmbedding, and an isolate until
// popIsolate.
const (
	leftToRightEmbedding = '\u202A'
	rightToLeftEmbedding = '\u202B'
	popEmbedding         = '\u202C'
	leftToRightOverride  = '\u202D'
	rightToLeftOverride  = '\u202E'
	leftToRightIsolate   = '\u2066'
	rightToLeftIsolate   = '\u2067'
	firstStrongIsolate   = '\u2068'
	popIsolate           = '\u2069'
)

const (
	lineBreaks = "\n\v\f\r\u0085\u2028\u2029"
	// blankSymbols draw nothing, though Unicode lists them as symbols: empty Braille, and the null notehead.
	blankSymbols = "\u2800\U0001D159"
)

// Visible returns what a person sees of pasted text: no invisible characters, and single plain spaces between words.
// It is for values that are parsed and not stored, such as phones. In stored text, emoji and scripts need joiners.
func Visible(text string) string {
	shown := strings.Map(func(r rune) rune {
		if isInvisible(r) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(shown), " ")
}

func isInvisible(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector) ||
		strings.ContainsRune(blankSymbols, r)
}

// checkControls refuses what can command a terminal, or show text backwards.
func checkControls(path, text string) error {
	for _, r := range text {
		if unicode.IsControl(r) && !unicode.IsSpace(r) || r == rightToLeftOverride {
			return Refuse(path, "must not contain the control character %U", r)
		}
	}
	return nil
}

// checkOneLine refuses what would disturb the text around a line, since clients put names into sentences of their own.
// A change of direction that ends within the line is harmless, and is common in pasted text.
func checkOneLine(path, text string) error {
	if strings.ContainsAny(text, lineBreaks) {
		return Refuse(path, "must be one line")
	}
	var awaited []rune
	for _, r := range text {
		switch r {
		case leftToRightOverride:
			return Refuse(path, "must not contain the control character %U", r)
		case leftToRightEmbedding, rightToLeftEmbedding:
			awaited = append(awaited, popEmbedding)
		case leftToRightIsolate, rightToLeftIsolate, firstStrongIsolate:
			awaited = append(awaited, popIsolate)
		case popEmbedding, popIsolate:
			if last := len(awaited) - 1; last >= 0 && awaited[last] == r {
				awaited = awaited[:last]
			}
		}
	}
	if len(awaited) > 0 {
		return Refuse(path, "changes the direction of writing, and lacks the %U that changes it back", awaited[0])
	}
	return nil
}
