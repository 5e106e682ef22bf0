// Package execute runs an operation on one goroutine, and appends its answer to
// a buffer as the resolvers return. It holds what is the same for every schema;
// internal/tools/gqlgen generates the rest, as graph/generated/writers.go.
package execute

import (
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/scope"
)

const (
	// maxQueryBytes bounds the data of a query's answer, and maxOtherBytes that of a mutation or an event.
	maxQueryBytes = 8 << 20
	maxOtherBytes = 1 << 20
	// maxFirstBuffer keeps one large answer from making the next requests for its document allocate as much.
	maxFirstBuffer = 64 << 10
)

// Roots are the generated writers of the root types' fields.
type Roots interface {
	Query(ctx context.Context, w *Writer, field *graphql.FieldContext) Result
	Mutation(ctx context.Context, w *Writer, field *graphql.FieldContext) Result
	Subscription(ctx context.Context, field *graphql.FieldContext) (Source, error)
}

// Observer is told how an operation goes.
type Observer interface {
	// AroundRoot must call resolve once, with the context for that root field.
	AroundRoot(ctx context.Context, field string, resolve func(context.Context))
	// BeforeWriting may delay or refuse the writing of a query's answer, a mutation's payload or an event. It returns
	// the context for that, and what to call afterwards.
	BeforeWriting(ctx context.Context) (_ context.Context, release func(), err error)
	// Report receives the error of a field. Only the path and locations of where are set.
	Report(err error, where *gqlerror.Error)
}

// Executor runs operations against one set of resolvers.
type Executor struct {
	Roots Roots
	// Stock is gqlgen's own executor, which serves introspection.
	Stock graphql.ExecutableSchema
}

// Run returns the data of a query or mutation. It fails only if a query is refused, or its answer is too large.
func (e *Executor) Run(ctx context.Context, operation *Operation, observer Observer) (_ []byte, err error) {
	isQuery := operation.Definition.Operation == ast.Query
	rootType := operation.Schema.Mutation
	if isQuery {
		var release func()
		if ctx, release, err = observer.BeforeWriting(scope.New(ctx)); err != nil {
			return nil, err
		}
		defer release()
		rootType = operation.Schema.Query
	}
	w := &Writer{operation: operation, observer: observer}
	return w.answer(rootType, func(_ context.Context, field *graphql.FieldContext) (result Result) {
		observer.AroundRoot(ctx, field.Field.Name, func(ctx context.Context) {
			w.setContext(ctx)
			result = w.guard(e.writeRoot(w))
			if w.tooLarge {
				result = w.Fail(w.errTooLarge())
				// A mutation has been committed by now, so it loses only its payload.
				w.tooLarge = isQuery
			}
		})
		return result
	})
}

func (e *Executor) writeRoot(w *Writer) FieldWriter {
	return func(ctx context.Context, field *graphql.FieldContext) Result {
		switch {
		case w.operation.Definition.Operation == ast.Mutation:
			return e.Roots.Mutation(ctx, w, field)
		case field.Field.Name == "__schema" || field.Field.Name == "__type":
			return w.introspect(e.Stock)
		default:
			return e.Roots.Query(ctx, w, field)
		}
	}
}

// answer writes the root object.
func (w *Writer) answer(rootType *ast.Definition, write FieldWriter) ([]byte, error) {
	root := w.operation.Root
	w.out, w.field, w.path = make([]byte, 0, min(root.lastSize.Load()*9/8, maxFirstBuffer)), root, w.shortPath[:0]
	w.maxBytes = maxOtherBytes
	if rootType == w.operation.Schema.Query {
		w.maxBytes = maxQueryBytes
	}
	result := w.Object(rootType.Name, write)
	if w.tooLarge {
		return nil, w.errTooLarge()
	}
	if result != Written {
		w.out = append(w.out[:0], "null"...)
	}
	root.lastSize.Store(int64(len(w.out)))
	return w.out, nil
}

func (w *Writer) errTooLarge() error {
	return fault.New(fault.QueryTooComplex,
		"the answer is larger than %d MB; ask for fewer fields or a smaller `first`", w.maxBytes>>20)
}
