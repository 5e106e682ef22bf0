package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tandian/tandian/internal/api/query"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	requestTimeout = 5 * time.Second
	uploadTimeout  = 30 * time.Second
	// maxRunning turns overload into a refusal rather than a growing queue.
	maxRunning = 4096
	// costlyFrom is the cost from which an operation needs a slot. A usual screen is well below it.
	costlyFrom = 6_250
	// costlyWait leaves the rest of a request's time for running it.
	costlyWait = 3 * time.Second
	// eventLag is how far an event that has waited for its client may be behind later writes.
	eventLag = time.Second
	// timePerPoint is roughly what a point of cost takes.
	timePerPoint = 2 * time.Microsecond
)

var (
	errOverloaded = fault.New(fault.Unavailable, "the server is overloaded; try again")
	errCostlyBusy = fault.New(fault.Unavailable, "too many large requests are waiting; try again, or ask for less")
)

// execution is one operation in progress, on one goroutine. It is the executor's Observer.
type execution struct {
	reporter

	operation *query.Operation
	by        actor.Actor
	server    *Server
}

// start runs a query or mutation to its answer. For a subscription it returns
// the execution, for the transport to stream. A client that leaves does not
// cancel the work: others may share its batches, and a write must not be torn.
func (s *Server) start(from caller, in *request) (answer response, subscription *execution) {
	defer s.running.Add(-1)
	if s.running.Add(1) > maxRunning {
		return s.reject(errOverloaded), nil
	}
	timeout := requestTimeout
	if in.files > 0 {
		timeout = uploadTimeout
	}
	ctx, cancel := context.WithTimeout(cache.Since(context.Background(), time.Now()), timeout)
	defer cancel()

	e := &execution{reporter: reporter{log: s.options.Log}, server: s}
	defer e.rescue(&answer)
	if err := s.prepare(ctx, e, from, in); err != nil {
		return s.reject(err), nil
	}
	if e.operation.Definition.Operation == ast.Subscription {
		return response{}, e
	}
	if e.operation.Definition.Operation == ast.Mutation {
		defer s.options.AwaitWrites()
	}
	data, err := s.executor.Run(fair.With(ctx, e.by.Caller()), &e.operation.Operation, e)
	if err != nil {
		return e.failure(err), nil
	}
	// A mutation has been committed by now, so its answer is sent even if the allowance cannot pay for it.
	if err := s.spend(ctx, e.by, len(data)/answerBytesPerPoint); err != nil && e.operation.Writes == 0 {
		return e.failure(err), nil
	}
	return response{data: data, errors: e.takeErrors()}, nil
}

// prepare finds the caller and the operation, and spends the caller's allowances.
func (s *Server) prepare(ctx context.Context, e *execution, from caller, in *request) (err error) {
	if e.by, err = s.admit(ctx, from); err != nil {
		return err
	}
	text, err := s.textOf(ctx, in)
	if err != nil {
		return err
	}
	if points := len(text) * pointsPerQueryByte; points >= pointsPerRequest && !s.planner.Knows(text) {
		if err := s.spend(ctx, e.by, min(points, maxReadingPoints)); err != nil {
			return err
		}
	}
	if e.operation, err = s.planner.Plan(text, in.OperationName, in.Variables); err != nil {
		return err
	}
	s.persist(ctx, from, in)
	if err := s.spend(ctx, e.by, e.extraPoints()); err != nil {
		return err
	}
	if e.operation.Definition.Operation != ast.Mutation {
		return nil
	}
	if in.readOnly {
		return refuse(http.StatusMethodNotAllowed, "a mutation needs POST")
	}
	return s.count(ctx, writes, e.by, max(e.operation.Writes, 1))
}

// extraPoints rounds the cost to the nearest request, less the one that admit has counted.
func (e *execution) extraPoints() int { return e.operation.Cost - pointsPerRequest/2 }

// AroundRoot gives each root field its own copy of the actor, which a login replaces, and measures the field.
func (e *execution) AroundRoot(ctx context.Context, field string, resolve func(context.Context)) {
	began := time.Now()
	e.lastCode = ""
	resolve(actor.With(ctx, e.by))
	e.server.metrics.observe(field, cmp.Or(e.lastCode, succeeded), time.Since(began))
}

// BeforeWriting has a costly operation wait for a slot.
func (e *execution) BeforeWriting(ctx context.Context) (_ context.Context, release func(), err error) {
	if e.operation.Definition.Operation == ast.Subscription {
		// The hub has brought the cache up to date before it sent the event.
		ctx = cache.Since(ctx, time.Now().Add(-eventLag))
	}
	if e.operation.Cost < costlyFrom {
		return ctx, func() {}, nil
	}
	waiting := ctx
	// A query can be sent again. A mutation has been committed by now, and an event comes only once.
	if e.operation.Definition.Operation == ast.Query {
		var cancel context.CancelFunc
		waiting, cancel = context.WithTimeout(ctx, costlyWait)
		defer cancel()
	}
	release, err = e.server.costly.Acquire(waiting, e.by.Caller(), time.Duration(e.operation.Cost)*timePerPoint)
	if err != nil {
		return nil, nil, errCostlyBusy
	}
	return fair.Holding(ctx), release, nil
}
