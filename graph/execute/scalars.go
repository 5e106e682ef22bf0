package execute

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/segmentio/encoding/json"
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
	w.out = json.AppendEscape(w.out, s, 0)
	return Written
}
