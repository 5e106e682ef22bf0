package execute

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql"
)

// Optional writes what a pointer points to.
func Optional[T any](pointer *T, write func(T) Result) Result {
	if pointer == nil {
		return Null
	}
	return write(*pointer)
}

// Marshal writes an enum, or a scalar that has no method of its own here.
func (w *Writer) Marshal(value graphql.Marshaler) Result {
	if value == graphql.Null {
		return Null
	}
	out := bytes.NewBuffer(w.out)
	value.MarshalGQL(out)
	w.out = out.Bytes()
	return Written
}

// Int writes an Int.
func (w *Writer) Int(n int) Result {
	w.out = strconv.AppendInt(w.out, int64(n), 10)
	return Written
}

// Float writes a Float.
func (w *Writer) Float(n float64) Result {
	if math.IsInf(n, 0) || math.IsNaN(n) {
		return w.Fail(errors.New("a resolver returned a Float that is not finite"))
	}
	w.out = strconv.AppendFloat(w.out, n, 'g', -1, 64)
	return Written
}

// Boolean writes a Boolean.
func (w *Writer) Boolean(b bool) Result {
	w.out = strconv.AppendBool(w.out, b)
	return Written
}

// Time writes a Time, as model.MarshalTime does.
func (w *Writer) Time(t time.Time) Result {
	w.out = append(t.UTC().AppendFormat(append(w.out, '"'), time.RFC3339Nano), '"')
	return Written
}

// String writes a String or an ID.
func (w *Writer) String(s string) Result {
	out := append(w.out, '"') //nolint:gocritic // A local variable is quicker in the loop.
	for {
		plain := plainPrefix(s)
		out = append(out, s[:plain]...)
		if plain == len(s) {
			w.out = append(out, '"') //nolint:gocritic // As above.
			return Written
		}
		out, s = appendEscaped(out, s[plain]), s[plain+1:]
	}
}

// plainPrefix counts the bytes before the first that JSON must escape. Most of
// an answer is plain text, so it tests eight bytes at a time.
func plainPrefix(s string) int {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	rest := s
	for ; len(rest) >= 8; rest = rest[8:] {
		word := uint64(rest[0]) | uint64(rest[1])<<8 | uint64(rest[2])<<16 | uint64(rest[3])<<24 |
			uint64(rest[4])<<32 | uint64(rest[5])<<40 | uint64(rest[6])<<48 | uint64(rest[7])<<56
		// A subtraction sets the high bit of an ASCII byte only if that byte is the smaller.
		control, quote, backslash := word-ones*' ', (word^ones*'"')-ones, (word^ones*'\\')-ones
		if (control|quote|backslash)&^word&highBits != 0 {
			break
		}
	}
	for rest != "" && rest[0] >= ' ' && rest[0] != '"' && rest[0] != '\\' {
		rest = rest[1:]
	}
	return len(s) - len(rest)
}

func appendEscaped(out []byte, c byte) []byte {
	const hexDigits = "0123456789ABCDEF"
	switch c {
	case '"', '\\':
		return append(out, '\\', c)
	case '\n':
		return append(out, `\n`...)
	case '\r':
		return append(out, `\r`...)
	case '\t':
		return append(out, `\t`...)
	default:
		return append(out, '\\', 'u', '0', '0', hexDigits[c>>4], hexDigits[c&0xf])
	}
}
