package api

import (
	"context"
	"errors"
	"io"

	"github.com/tandian/tandian/graph/execute"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/fault"
)

// subscription is a stream that will miss no event from now on.
type subscription struct {
	*execution

	ctx    context.Context
	events *execute.Stream
	end    func()
	// unpaid is the cost of recent events, until it adds up to a request.
	unpaid int
}

// subscribe opens a stream that lasts until ctx or the session ends, or else
// returns the refusal.
func (s *Server) subscribe(ctx context.Context, e *execution) (opened *subscription, refusal response) {
	ctx, end, err := s.accounts.OpenStream(fair.With(ctx, e.by.Caller()), e.by)
	if err != nil {
		return nil, s.reject(err)
	}
	defer func() {
		if opened == nil {
			end()
		}
	}()
	defer e.rescue(&refusal)
	events, err := s.executor.Subscribe(ctx, &e.operation.Operation, e)
	if err != nil {
		return nil, s.reject(err)
	}
	if events == nil {
		return nil, response{errors: e.takeErrors()}
	}
	s.metrics.subscriptions.Inc()
	return &subscription{execution: e, ctx: actor.With(ctx, e.by), events: events, end: func() {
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
		data, err := sub.events.Next(sub.ctx)
		if cause, ok := errors.AsType[*fault.Error](context.Cause(sub.ctx)); ok {
			return sub.failure(cause)
		}
		if errors.Is(err, io.EOF) || sub.ctx.Err() != nil {
			return response{}
		}
		if err == nil {
			err = sub.payFor(data)
		}
		if err != nil {
			return sub.failure(err)
		}
		if send(response{data: data, errors: sub.takeErrors()}) != nil {
			return response{}
		}
	}
}

// payFor spends the subscriber's allowance on an event, as it would be spent on a query.
func (sub *subscription) payFor(event []byte) error {
	points := sub.unpaid + sub.operation.Cost + len(event)/answerBytesPerPoint
	sub.unpaid = points % pointsPerRequest
	return sub.server.spend(sub.ctx, sub.by, points)
}
