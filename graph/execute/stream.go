package execute

import (
	"context"
	"io"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/scope"
)

// Source waits for a subscription's next event, and returns its writer, or nil at the end.
type Source func(context.Context) func(*Writer) Result

// NewSource reads the channel that a subscription's resolver returned.
func NewSource[T any](events <-chan T, write func(*Writer, T) Result) Source {
	return func(ctx context.Context) func(*Writer) Result {
		select {
		case event, open := <-events:
			if open {
				return func(w *Writer) Result { return write(w, event) }
			}
		case <-ctx.Done():
		}
		return nil
	}
}

// Stream is an open subscription. It holds no buffer between events.
type Stream struct {
	operation *Operation
	observer  Observer
	source    Source
}

// Subscribe opens a stream that lasts as long as ctx. If the resolver fails, it tells the observer and returns nil.
func (e *Executor) Subscribe(ctx context.Context, operation *Operation, observer Observer) (*Stream, error) {
	fields := operation.children(operation.Root, operation.Schema.Subscription.Name)
	if len(fields) != 1 || fields[0].call.Definition == nil {
		return nil, fault.New(fault.BadUserInput, "a subscription must select exactly one field")
	}
	var stream *Stream
	w := &Writer{operation: operation, observer: observer, path: []step{{field: fields[0]}}}
	w.enter(fields[0])
	observer.AroundRoot(ctx, fields[0].call.Field.Name, func(ctx context.Context) {
		w.ctx = ctx // The stream would keep the Writer alive through a context that held the current field.
		w.guard(func(ctx context.Context, field *graphql.FieldContext) Result {
			source, err := e.Roots.Subscription(ctx, field)
			if err != nil {
				return w.Fail(err)
			}
			stream = &Stream{operation: operation, observer: observer, source: source}
			return Written
		})
	})
	return stream, nil
}

// eventWriters write every event. Resolvers need a deep stack, which thousands of waiting subscribers would otherwise
// each keep.
var eventWriters = sync.OnceValue(func() chan<- func() {
	work := make(chan func())
	for range 128 {
		go func() {
			for write := range work {
				write()
			}
		}()
	}
	return work
})

// Next waits for an event and returns its data, or io.EOF once the stream has ended.
func (s *Stream) Next(ctx context.Context) (data []byte, err error) {
	write := s.source(ctx)
	if write == nil {
		return nil, io.EOF
	}
	ctx, release, err := s.observer.BeforeWriting(scope.New(ctx))
	if err != nil {
		return nil, err
	}
	defer release()
	written := make(chan struct{})
	eventWriters() <- func() {
		defer close(written)
		w := &Writer{operation: s.operation, observer: s.observer}
		w.setContext(ctx)
		data, err = w.answer(s.operation.Schema.Subscription, func(context.Context, *graphql.FieldContext) Result { return write(w) })
	}
	<-written
	return data, err
}
