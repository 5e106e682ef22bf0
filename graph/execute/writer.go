package execute

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tandian/tandian/internal/platform/scope"
)

// Result says what became of a value.
type Result uint8

const (
	// Written means that the value is in the buffer.
	Written Result = iota
	// Null means that there is no value, which is an error in a non-null place.
	Null
	// Failed means that there is no value, and that an error has been reported.
	Failed
)

var errNull = errors.New("a resolver returned null for a non-null field")

// FieldWriter resolves the given field of one object, and writes its value.
type FieldWriter func(ctx context.Context, field *graphql.FieldContext) Result

// Writer writes one answer or event.
type Writer struct {
	operation *Operation
	observer  Observer
	out       []byte
	maxBytes  int
	tooLarge  bool
	panicked  bool
	// introspected counts the fields that gqlgen's executor has resolved.
	introspected atomic.Int32

	// field is the one being written, and path leads to its value.
	field     *Field
	path      []step
	shortPath [10]step

	// ctx serves all fields. It holds current, which is updated before each resolver runs.
	ctx     context.Context
	current graphql.FieldContext
}

// step is a field, or else an index in a list.
type step struct {
	field *Field
	index int
}

func (w *Writer) setContext(ctx context.Context) {
	w.ctx = graphql.WithFieldContext(ctx, &w.current)
	w.current.Parent = nil
}

// Context is the one that resolvers get.
func (w *Writer) Context() context.Context { return w.ctx }

// Payload writes a mutation's payload, in a new scope so that it shows what was written.
func (w *Writer) Payload(write func() Result) Result {
	ctx, release, err := w.observer.BeforeWriting(scope.New(w.ctx))
	if err != nil {
		return w.Fail(err)
	}
	defer release()
	w.setContext(ctx)
	return write()
}

// Object writes the fields that the query selects from an object of the named type.
func (w *Writer) Object(typeName string, write FieldWriter) Result {
	parent, depth, result := w.field, len(w.path), Written
	w.path = append(w.path, step{})
	w.out = append(w.out, '{')
	for i, field := range w.operation.children(parent, typeName) {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.out = append(w.out, field.key...)
		if field.call.Definition == nil {
			w.String(typeName)
			continue
		}
		w.path[depth].field = field
		w.enter(field)
		start := len(w.out)
		if !w.settle(start, w.guard(write), field.call.Definition.Type) {
			result = Failed
		}
		if w.tooLarge {
			break
		}
	}
	w.out = append(w.out, '}')
	w.field, w.path = parent, w.path[:depth]
	return result
}

func (w *Writer) enter(field *Field) {
	w.field, w.current.Field.Field = field, field.call.Field
	if len(field.call.Definition.Arguments) > 0 {
		w.current.Args = w.operation.Arguments[field.call]
	}
}

// List writes a list, which has the type of the current field.
func List[T any](w *Writer, items []T, write func(T) Result) Result {
	listType := w.listType()
	if items == nil && !listType.NonNull {
		return Null
	}
	depth, result := len(w.path), Written
	w.path = append(w.path, step{})
	w.out = append(w.out, '[')
	for i := 0; i < len(items) && !w.tooLarge; i++ {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		w.path[depth].index = i
		start := len(w.out)
		if !w.settle(start, write(items[i]), listType.Elem) {
			result = Failed
		}
	}
	w.out = append(w.out, ']')
	w.path = w.path[:depth]
	return result
}

// listType is the field's type, less one level for each list that is already open.
func (w *Writer) listType() *ast.Type {
	listType := w.field.call.Definition.Type
	for i := len(w.path) - 1; w.path[i].field == nil; i-- {
		listType = listType.Elem
	}
	return listType
}

// settle finishes the value that began at start. It returns false if the value's parent must become null.
func (w *Writer) settle(start int, result Result, valueType *ast.Type) bool {
	if result == Written {
		w.tooLarge = w.tooLarge || len(w.out) > w.maxBytes
		return true
	}
	if result == Null && valueType.NonNull {
		w.Fail(errNull)
	}
	w.out = append(w.out[:start], "null"...)
	return !valueType.NonNull
}
