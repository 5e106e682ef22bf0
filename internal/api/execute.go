package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/tandian/tandian/internal/api/query"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	requestTimeout = 5 * time.Second
	uploadTimeout  = 30 * time.Second
	// maxRunning turns overload into a refusal rather than a growing queue.
	maxRunning = 4096
)

var errOverloaded = fault.New(fault.Unavailable, "the server is overloaded; try again")

// execution is one operation on its way through gqlgen, on one goroutine.
type execution struct {
	reporter

	operation graphql.OperationContext
	by        actor.Actor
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
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()

	e := &execution{reporter: reporter{log: s.options.Log}}
	defer e.rescue(&answer)
	planned, err := s.prepare(ctx, e, from, in)
	if err != nil {
		return s.reject(err), nil
	}
	e.operation = graphql.OperationContext{
		Doc: planned.Document, Operation: planned.Definition, Variables: planned.Variables, Extensions: planned.Extensions,
		RecoverFunc:        recovered,
		ResolverMiddleware: func(ctx context.Context, next graphql.Resolver) (any, error) { return next(ctx) },
		RootResolverMiddleware: func(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
			defer s.observe(e, graphql.GetRootFieldContext(ctx).Field.Name, time.Now())
			return next(actor.With(ctx, e.by))
		},
	}
	if planned.Definition.Operation == ast.Subscription {
		return response{}, e
	}
	ctx = e.newResponse(graphql.WithOperationContext(ctx, &e.operation))
	return response{data: s.schema.Exec(ctx)(ctx).Data, errors: graphql.GetErrors(ctx)}, nil
}

func (s *Server) prepare(ctx context.Context, e *execution, from caller, in *request) (planned query.Operation, err error) {
	if e.by, err = s.admit(ctx, from); err != nil {
		return planned, err
	}
	text, err := s.textOf(ctx, in)
	if err != nil {
		return planned, err
	}
	if planned, err = s.planner.Plan(text, in.OperationName, in.Variables); err != nil {
		return planned, err
	}
	s.persist(ctx, from, in)
	if planned.Definition.Operation != ast.Mutation {
		return planned, nil
	}
	if in.readOnly {
		return planned, refuse(http.StatusMethodNotAllowed, "a mutation needs POST")
	}
	return planned, s.count(ctx, writes, e.by, max(planned.Writes, 1))
}

func (s *Server) observe(e *execution, field string, began time.Time) {
	s.metrics.operations.WithLabelValues(field, cmp.Or(e.lastCode, succeeded)).Inc()
	s.metrics.seconds.WithLabelValues(field).Observe(time.Since(began).Seconds())
	e.lastCode = ""
}
