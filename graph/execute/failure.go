package execute

import (
	"fmt"
	"runtime/debug"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// Panic is the error of code that panicked.
type Panic struct {
	Cause string
	Stack []byte
}

func (p Panic) Error() string { return p.Cause }

// Recovered turns the result of recover into an error.
func Recovered(cause any) error { return Panic{Cause: fmt.Sprint(cause), Stack: debug.Stack()} }

// Fail reports an error at the value that is being written.
func (w *Writer) Fail(err error) Result {
	path := make(ast.Path, len(w.path))
	for i, step := range w.path {
		if step.field == nil {
			path[i] = ast.PathIndex(step.index)
		} else {
			path[i] = ast.PathName(step.field.call.Field.Alias)
		}
	}
	position := w.field.call.Field.Position
	locations := []gqlerror.Location{{Line: position.Line, Column: position.Column}}
	w.observer.Report(err, &gqlerror.Error{Path: path, Locations: locations})
	return Failed
}

// guard writes the current field, and turns a panic into that field's error.
func (w *Writer) guard(write FieldWriter) (result Result) {
	field, depth := w.field, len(w.path)
	defer func() {
		if cause := recover(); cause != nil {
			w.field, w.path = field, w.path[:depth]
			result = w.failWithPanic(cause)
		}
	}()
	return write(w.ctx, &w.current)
}

// failWithPanic takes one stack trace for an answer, since that is slow and a whole list may panic alike.
func (w *Writer) failWithPanic(cause any) Result {
	if w.panicked {
		return w.Fail(Panic{Cause: fmt.Sprint(cause)})
	}
	w.panicked = true
	return w.Fail(Recovered(cause))
}
