// Package blockedwords refuses text that holds a word from the operator's list.
// Words are compared after search's folding, so case, accents, width, invisible
// characters and Traditional Chinese make no difference.
package blockedwords

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/platform/input"
)

// List is the blocked words. A nil List blocks nothing.
type List struct {
	// phrases has an entry for every phrase, and for every beginning of one.
	phrases map[string]verdict
}

type verdict uint8

const (
	incomplete verdict = iota
	blocked
	// innocent is a phrase that may be used though it holds a blocked one. Chinese
	// has no spaces to show where a word ends, so only the list can say.
	innocent
)

// Read reads a file with one word or phrase on each line. A line that begins with
// # is a comment, and one that begins with ! names an innocent phrase.
func Read(path string) (*List, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(content) || bytes.ContainsRune(content, 0) {
		return nil, fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", path)
	}
	list := &List{phrases: map[string]verdict{}}
	// People also separate a list by commas, or by the marks that Chinese uses for them.
	for line := range strings.FieldsFuncSeq(string(content), func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = input.Visible(line); strings.HasPrefix(line, "#") {
			continue
		}
		for phrase := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(",;，；、", r) }) {
			list.add(phrase, lo.Ternary(strings.HasPrefix(line, "!"), innocent, blocked))
		}
	}
	return list, nil
}

func (l *List) add(phrase string, is verdict) {
	var key string
	for _, token := range tokens(phrase) {
		key += token
		l.phrases[key] = max(l.phrases[key], incomplete)
	}
	if key != "" {
		l.phrases[key] = is
	}
}

// Check refuses text, which may be absent, that holds a blocked word. It blames the argument at path.
func (l *List) Check(path string, text *string) error {
	if text == nil || l == nil {
		return nil
	}
	all := tokens(*text)
	innocentUpTo := 0
	for start := range all {
		var key, found string
		var foundEnd int
		for end := start + 1; end <= len(all); end++ {
			key += all[end-1]
			is, known := l.phrases[key]
			if !known {
				break
			}
			switch is {
			case blocked:
				found, foundEnd = key, end
			case innocent:
				innocentUpTo = max(innocentUpTo, end)
			}
		}
		if foundEnd > innocentUpTo {
			return input.Refuse(path, "contains %q, which is not allowed here", strings.TrimSpace(found))
		}
	}
	return nil
}

// tokens splits text wherever a word may begin. A spaced word is one token, with a
// space after it, so it never matches inside another. Each character of a script
// without spaces is a token, and a space stands between two runs of them.
func tokens(text string) (all []string) {
	inRun := false
	for _, word := range fold.Words(text) {
		first, _ := utf8.DecodeRuneInString(word)
		if !fold.IsUnspaced(first) {
			all, inRun = append(all, word+" "), false
			continue
		}
		if inRun {
			all = append(all, " ")
		}
		all, inRun = append(all, strings.Split(word, "")...), true
	}
	return all
}
