package api

import (
	"context"
	"errors"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
)

// subscription is a stream that will miss no event from now on.
type subscription struct {
	*execution

	ctx  context.Context
	next graphql.ResponseHandler
	end  func()
}

// subscribe opens a stream that lasts until ctx or the session ends, or else
// returns the refusal.
func (s *Server) subscribe(ctx context.Context, e *execution) (opened *subscription, refusal response) {
	ctx, end, err := s.accounts.OpenStream(ctx, e.by)
	if err != nil {
		return nil, s.reject(err)
	}
	defer func() {
		if opened == nil {
			end()
		}
	}()
	defer e.rescue(&refusal)
	fields := graphql.CollectFields(&e.operation, e.operation.Operation.SelectionSet, nil)
	if len(fields) != 1 {
		return nil, s.reject(fault.New(fault.BadUserInput, "a subscription must select exactly one field"))
	}
	defer s.observe(e, fields[0].Name, time.Now())

	ctx = graphql.WithOperationContext(actor.With(ctx, e.by), &e.operation)
	setUp := e.newResponse(ctx)
	next := s.schema.Exec(setUp)
	if problems := graphql.GetErrors(setUp); len(problems) > 0 {
		return nil, response{errors: problems}
	}
	s.metrics.subscriptions.Inc()
	// gqlgen would leave the root field out of the paths of an event's errors.
	ctx = graphql.WithFieldContext(ctx, &graphql.FieldContext{Field: fields[0], Args: map[string]any{}})
	return &subscription{execution: e, ctx: ctx, next: next, end: func() {
		end()
		s.metrics.subscriptions.Dec()
	}}, response{}
}

// stream sends each event, resolved afresh, until the stream ends or send
// fails. The result has errors if a fault ended it.
func (sub *subscription) stream(send func(response) error) (last response) {
	defer sub.end()
	defer sub.rescue(&last)
	for {
		ctx := sub.newResponse(sub.ctx)
		event := sub.next(ctx)
		if cause, ok := errors.AsType[*fault.Error](context.Cause(ctx)); ok {
			return sub.failure(cause)
		}
		if event == nil || ctx.Err() != nil || send(response{data: event.Data, errors: graphql.GetErrors(ctx)}) != nil {
			return response{}
		}
	}
}
