package blockedwords

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/tandian/tandian/internal/platform/fold"
)

// token is a whole word of a spaced script, so that it never matches inside another word.
// Any other character is a token by itself.
type token struct {
	// plain is the folded text, and first is its first character.
	plain string
	first rune
	// spelling is the letters and marks of a word that has accents; otherwise it is empty.
	// They are sorted, because Vietnamese may put one tone on either vowel: hòa or hoà.
	spelling   string
	afterSpace bool
}

func (t token) isWord() bool { return fold.IsWordPart(t.first) }

// tokenize drops apostrophes, so that "Nora's" is one word.
func tokenize(text string) []token {
	var tokens []token
	for rest := range strings.FieldsSeq(strings.ReplaceAll(fold.KeepingAccents(text), "'", "")) {
		afterSpace := true
		for rest != "" {
			size := tokenSize(rest)
			// An accent with no letter folds to nothing.
			if t := newToken(rest[:size], afterSpace); t.plain != "" {
				tokens = append(tokens, t)
				afterSpace = false
			}
			rest = rest[size:]
		}
	}
	return tokens
}

// tokenSize is the length in bytes of the token that text begins with.
func tokenSize(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	if endsSpacedWord(first) || unicode.IsMark(first) {
		return size
	}
	if end := strings.IndexFunc(text, endsSpacedWord); end >= 0 {
		return end
	}
	return len(text)
}

func endsSpacedWord(r rune) bool { return !fold.IsWordPart(r) || fold.IsUnspaced(r) }

func newToken(text string, afterSpace bool) token {
	t := token{plain: fold.Text(text), afterSpace: afterSpace}
	t.first, _ = utf8.DecodeRuneInString(t.plain)
	if t.plain != text {
		characters := []rune(norm.NFD.String(text))
		slices.Sort(characters)
		t.spelling = string(characters)
	}
	return t
}
