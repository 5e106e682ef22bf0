package index

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/tandian/tandian/internal/platform/fold"
)

// keystrokes spells a syllable's last consonants as first ones, and a double vowel as its two parts. While a person
// types 찌개, the screen shows 찍 for a moment, and spelt in this way the one begins with the other.
var keystrokes = func() *strings.Replacer {
	const firstFinal = '\u11a8'
	pairs := strings.Fields("ㅘ ㅗㅏ ㅙ ㅗㅐ ㅚ ㅗㅣ ㅝ ㅜㅓ ㅞ ㅜㅔ ㅟ ㅜㅣ ㅢ ㅡㅣ")
	finals := strings.Fields("ㄱ ㄲ ㄱㅅ ㄴ ㄴㅈ ㄴㅎ ㄷ ㄹ ㄹㄱ ㄹㅁ ㄹㅂ ㄹㅅ ㄹㅌ ㄹㅍ ㄹㅎ ㅁ ㅂ ㅂㅅ ㅅ ㅆ ㅇ ㅈ ㅊ ㅋ ㅌ ㅍ ㅎ")
	for i, initials := range finals {
		pairs = append(pairs, string(firstFinal+rune(i)), initials)
	}
	for i, letters := range pairs {
		pairs[i] = norm.NFKD.String(letters)
	}
	return strings.NewReplacer(pairs...)
}()

// spell returns the letters under which a folded word is listed and looked for.
func spell(word string) string {
	word = fold.Kana(word)
	if strings.ContainsFunc(word, func(r rune) bool { return r >= '가' && r <= '힣' }) {
		return keystrokes.Replace(norm.NFD.String(word))
	}
	return word
}
