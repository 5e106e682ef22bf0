package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tandian/tandian/internal/api/query"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/tuning"
)

const (
	requestTimeout = 5 * time.Second
	uploadTimeout  = 30 * time.Second
	// maxRunning turns overload into a refusal rather than a growing queue.
	maxRunning = 4096
)

var errOverloaded = fault.New(fault.Unavailable, "the server is overloaded; try again")

// execution is one operation in progress, on one goroutine. It is the executor's Observer.
type execution struct {
	reporter

	operation *query.Operation
	by        actor.Actor
	metrics   *metrics
}

// start runs a query or mutation to its answer. For a subscription it returns
// the execution, for the transport to stream. A client that leaves does not
// cancel the work: others may share its batches, and a write must not be torn.
// The transport must call the answer's endTurn once it has encoded it.
func (s *Server) start(from caller, in *request) (answer response, subscription *execution) {
	if in.reuse.data != nil {
		return s.answerAgain(from, in.reuse.data), nil
	}
	defer s.running.Add(-1)
	if s.running.Add(1) > maxRunning {
		return s.reject(errOverloaded), nil
	}
	timeout := requestTimeout
	if in.files > 0 {
		timeout = uploadTimeout
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()

	e := &execution{reporter: reporter{log: s.options.Log}, metrics: &s.metrics}
	var endTurn func()
	defer func() { answer.turn = endTurn }()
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
	if e.operation.Cost >= costlyFrom {
		var err error
		if endTurn, err = s.costly.waitBriefly(ctx, e.by); err != nil {
			return s.reject(err), nil
		}
	}
	if in.files == 0 {
		tuning.CountRequest(+1)
		defer tuning.CountRequest(-1)
	}
	room := buffersFor(endTurn).take()
	data, err := s.executor.Run(ctx, &e.operation.Operation, e, room.bytes)
	if err != nil {
		return e.failure(err), nil
	}
	// A mutation has been committed by now, so its answer is sent even if the allowance cannot pay for it.
	if err := s.spend(ctx, e.by, len(data)/answerBytesPerPoint); err != nil && e.operation.Writes == 0 {
		return e.failure(err), nil
	}
	answer = response{data: room.keep(data), room: room, errors: e.takeErrors()}
	s.guests.offer(in.reuse, e, answer)
	return answer, nil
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
	e.metrics.observe(field, cmp.Or(e.lastCode, succeeded), time.Since(began))
}
