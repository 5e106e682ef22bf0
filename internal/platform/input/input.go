// Package input checks the text that people type, and carries partial updates.
package input

import (
	"strings"
	"unicode/utf8"

	"github.com/tandian/tandian/internal/platform/fault"
)

// Change is a field of an update: kept unless Set, and cleared by a nil Value.
type Change[T any] struct {
	Set   bool
	Value *T
}

// To is a Change to value.
func To[T any](value T) Change[T] { return Change[T]{Set: true, Value: &value} }

// OrZero returns the new value, or the zero value if there is none.
func (c Change[T]) OrZero() (value T) {
	if c.Value != nil {
		value = *c.Value
	}
	return value
}

// Apply writes an optional field through an ent mutation's two methods.
func (c Change[T]) Apply(set func(T), clear func()) {
	if c.Value != nil {
		set(*c.Value)
	} else if c.Set {
		clear()
	}
}

// Required refuses a Change that would clear a required field.
func (c Change[T]) Required(path string) error {
	if c.Set && c.Value == nil {
		return Refuse(path, "is required and cannot be null")
	}
	return nil
}

// Refuse returns an INVALID refusal whose message begins with the field's name.
func Refuse(path, format string, args ...any) error {
	return fault.Refuse(fault.Invalid, path, path[strings.LastIndexByte(path, '.')+1:]+" "+format, args...)
}

// Text checks required text, which is stored as typed.
func Text(path, text string, limit int) error {
	if strings.TrimSpace(text) == "" {
		return Refuse(path, "must not be blank")
	}
	return OptionalText(path, &text, limit)
}

// OptionalText checks text that may be absent or empty. The limit counts
// characters, not bytes.
func OptionalText(path string, text *string, limit int) error {
	if text == nil {
		return nil
	}
	if length := utf8.RuneCountInString(*text); length > limit {
		return Refuse(path, "has %d characters; the limit is %d", length, limit)
	}
	// PostgreSQL cannot store either.
	if strings.ContainsRune(*text, 0) || !utf8.ValidString(*text) {
		return Refuse(path, "must be UTF-8 text without NUL characters")
	}
	return nil
}

// ChangedText checks an update of required text.
func ChangedText(path string, change Change[string], limit int) error {
	if change.Value == nil {
		return change.Required(path)
	}
	return Text(path, *change.Value, limit)
}

// NotNegative checks an amount that may be absent.
func NotNegative(path string, amount *int) error {
	if amount != nil && *amount < 0 {
		return Refuse(path, "must not be negative")
	}
	return nil
}
