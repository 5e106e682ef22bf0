package inline

import (
	"bytes"
	"io"
	"slices"
	"sync"

	"github.com/99designs/gqlgen/graphql"
)

// Object replaces graphql.FieldSet.
type Object struct {
	fields   []graphql.CollectedField
	Values   []graphql.Marshaler
	Invalids int
}

// NewObject replaces graphql.NewFieldSet.
func NewObject(fields []graphql.CollectedField) *Object {
	return &Object{fields: fields, Values: make([]graphql.Marshaler, len(fields))}
}

// MarshalGQL needs the buffer that gqlgen gives it. An alias needs no escaping.
func (o *Object) MarshalGQL(w io.Writer) {
	out, mixed := w.(*bytes.Buffer), false
	out.WriteByte('{')
	for i := range o.fields {
		field := &o.fields[i]
		// gqlgen can collect a field twice, if fragments on different types select it.
		mixed = mixed || field.ObjectDefinition != o.fields[0].ObjectDefinition
		if mixed && slices.ContainsFunc(o.fields[:i], func(f graphql.CollectedField) bool { return f.Alias == field.Alias }) {
			continue
		}
		if i > 0 {
			out.WriteByte(',')
		}
		out.WriteByte('"')
		out.WriteString(field.Alias)
		out.WriteString(`":`)
		o.Values[i].MarshalGQL(out)
	}
	out.WriteByte('}')
}

var drafts = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// Write marshals an answer through a used buffer, so that out grows only once.
func Write(out *bytes.Buffer, answer graphql.Marshaler) {
	draft := drafts.Get().(*bytes.Buffer)
	answer.MarshalGQL(draft)
	out.Write(draft.Bytes())
	draft.Reset()
	drafts.Put(draft)
}
