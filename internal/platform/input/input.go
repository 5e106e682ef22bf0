// Package input checks the text that people type, and carries partial updates.
package input

import (
	"strings"

	"github.com/tandian/tandian/internal/platform/fault"
)

// Change is a field of an update: kept unless Set, and cleared by a nil Value.
type Change[T any] struct {
	Set   bool `json:"set"`
	Value *T   `json:"value"`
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
	} else if c.Set && clear != nil {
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

// NotNegative checks an amount that may be absent.
func NotNegative(path string, amount *int) error {
	if amount != nil && *amount < 0 {
		return Refuse(path, "must not be negative")
	}
	return nil
}
