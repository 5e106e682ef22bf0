// Package blockedwords refuses text that holds a word from the operator's list.
// Case, width, invisible characters and Traditional Chinese make no difference.
package blockedwords

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/tandian/tandian/internal/platform/input"
)

// List is the blocked words. A nil List blocks nothing.
type List struct {
	// entries are grouped by the plain text of their first token.
	entries map[string][]entry
}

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
	list := &List{entries: map[string][]entry{}}
	for line := range strings.FieldsFuncSeq(string(content), func(r rune) bool { return r == '\n' || r == '\r' }) {
		list.addLine(input.Visible(line))
	}
	return list, nil
}

func (l *List) addLine(line string) {
	if strings.HasPrefix(line, "#") {
		return
	}
	// People also separate a list by commas, or by the marks that Chinese uses for them.
	for phrase := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(",;，；、", r) }) {
		phrase, marked := strings.CutPrefix(strings.TrimSpace(phrase), "!")
		e := newEntry(phrase, marked || strings.HasPrefix(line, "!"))
		if len(e.tokens) > 0 {
			first := e.tokens[0].plain
			l.entries[first] = append(l.entries[first], e)
		}
	}
}

// Check refuses text, which may be absent, that holds a blocked word. It blames the argument at path.
func (l *List) Check(path string, text *string) error {
	if text == nil || l == nil {
		return nil
	}
	tokens := tokenize(*text)
	innocentUpTo := 0
	for start, first := range tokens {
		var found string
		var foundEnd int
		for _, e := range l.entries[first.plain] {
			length, ok := e.match(tokens[start:])
			if !ok {
				continue
			}
			end := start + length
			if e.innocent {
				innocentUpTo = max(innocentUpTo, end)
			} else if end > foundEnd {
				found, foundEnd = e.phrase, end
			}
		}
		if foundEnd > innocentUpTo {
			return input.Refuse(path, "contains %q, which is not allowed here", found)
		}
	}
	return nil
}
