// Package shortcode makes the secret codes that one person reads out to another.
package shortcode

import (
	"crypto/rand"
	"math/big"
	"strings"
	"unicode"

	"github.com/samber/lo"
	"golang.org/x/text/unicode/norm"
)

const (
	// alphabet leaves out every character that can be taken for another: 0 O Q, 1 I L, 2 Z, 5 S, 8 B, G, U and V.
	alphabet  = "34679ACDEFHJKMNPRTWXY"
	groupSize = 5
	// maxTyped is in bytes.
	maxTyped = 200
)

// New returns a code of some groups of five characters, as it is stored. Each group multiplies the possible codes by
// four million.
func New(groups int) string {
	code := make([]byte, groups*groupSize)
	for i := range code {
		n, _ := rand.Int(rand.Reader, big.NewInt(int64(len(alphabet)))) // The system's source never fails.
		code[i] = alphabet[n.Int64()]
	}
	return string(code)
}

// Format puts hyphens between a code's groups.
func Format(code string) string { return strings.Join(lo.ChunkString(code, groupSize), "-") }

// Parse returns a typed or pasted code as it is stored: its letters and digits, in upper case and half width.
func Parse(typed string) string {
	if len(typed) > maxTyped {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return unicode.ToUpper(r)
	}, norm.NFKC.String(typed))
}
