package input

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Text checks one required line, which is stored as typed.
func Text(path, text string, limit int) error {
	return cmp.Or(checkNotBlank(path, text), OptionalText(path, &text, limit))
}

// OptionalText checks one line that may be absent or empty.
func OptionalText(path string, text *string, limit int) error {
	if text == nil {
		return nil
	}
	return cmp.Or(OptionalMultiline(path, text, limit), checkOneLine(path, *text))
}

// ChangedText checks an update of one required line.
func ChangedText(path string, change Change[string], limit int) error {
	if change.Value == nil {
		return change.Required(path)
	}
	return Text(path, *change.Value, limit)
}

// Multiline checks required text that may have line breaks.
func Multiline(path, text string, limit int) error {
	return cmp.Or(checkNotBlank(path, text), OptionalMultiline(path, &text, limit))
}

// OptionalMultiline checks text that may have line breaks, and may be absent or empty.
func OptionalMultiline(path string, text *string, limit int) error {
	if text == nil {
		return nil
	}
	return cmp.Or(checkStorable(path, *text, limit), checkControls(path, *text))
}

// ChangedMultiline checks an update of required text that may have line breaks.
func ChangedMultiline(path string, change Change[string], limit int) error {
	if change.Value == nil {
		return change.Required(path)
	}
	return Multiline(path, *change.Value, limit)
}

// Opaque checks a required value that a program chose and that is only ever compared, such as a key.
func Opaque(path, text string, limit int) error {
	if strings.TrimSpace(text) == "" {
		return Refuse(path, "must not be blank")
	}
	return checkStorable(path, text, limit)
}

// MaxBytes is the most room that text of limit characters may take. Any code point fits in four bytes; short fields
// get more, since one emoji can be a sequence of 35.
func MaxBytes(limit int) int { return max(4*limit, min(36*limit, 1024)) }

// checkStorable counts characters as a person sees them: a family emoji, or a letter with its accents, is one.
func checkStorable(path, text string, limit int) error {
	// PostgreSQL cannot store either.
	if strings.ContainsRune(text, 0) || !utf8.ValidString(text) {
		return Refuse(path, "must be UTF-8 text without NUL characters")
	}
	if utf8.RuneCountInString(text) <= limit { // no character is less than a code point
		return nil
	}
	if length := uniseg.GraphemeClusterCount(text); length > limit {
		return Refuse(path, "has %d characters; the limit is %d", length, limit)
	}
	if len(text) > MaxBytes(limit) {
		return Refuse(path, "takes %d bytes as UTF-8; the limit is %d", len(text), MaxBytes(limit))
	}
	return nil
}

func checkNotBlank(path, text string) error {
	if !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsSpace(r) && !isInvisible(r) }) {
		return Refuse(path, "must not be blank")
	}
	return nil
}
