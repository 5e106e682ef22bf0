package api

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tandian/tandian/internal/api/query"
	"github.com/tandian/tandian/internal/platform/fault"
)

// response is a GraphQL response. It has no data if the request never ran.
type response struct {
	data   []byte
	errors gqlerror.List
	// status is set where HTTP itself refuses the request.
	status int
}

// appendTo adds the JSON, without encoding the data a second time.
func (r response) appendTo(out []byte) []byte {
	out = append(out, '{')
	if len(r.errors) > 0 {
		out = append(append(out, `"errors":`...), r.errorsJSON()...)
		if r.data != nil {
			out = append(out, ',')
		}
	}
	if r.data != nil {
		out = append(append(out, `"data":`...), r.data...)
	}
	return append(out, '}')
}

func (r response) errorsJSON() []byte {
	text, _ := json.Marshal(r.errors) // they hold only strings and numbers
	return text
}

// code is that of the first error.
func (r response) code() string {
	code, _ := r.errors[0].Extensions["code"].(string)
	return code
}

// reject answers, and counts, a request that did not run.
func (s *Server) reject(err error) response {
	answer := (&reporter{log: s.options.Log}).failure(err)
	s.metrics.operations.WithLabelValues(noField, answer.code()).Inc()
	return answer
}

// reporter turns the errors of one response into what its client may see.
type reporter struct {
	log       *slog.Logger
	requestID string
	reported  int
	lastCode  string
}

func (r *reporter) newResponse(ctx context.Context) context.Context {
	r.requestID, r.reported = "", 0
	return graphql.WithResponseContext(ctx, r.present, recovered)
}

func (r *reporter) failure(err error) response {
	if problems, ok := errors.AsType[gqlerror.List](err); ok {
		return response{errors: problems}
	}
	refused, _ := errors.AsType[malformed](err)
	return response{errors: gqlerror.List{r.describe(fault.Public(err), &gqlerror.Error{})}, status: refused.status}
}

// present is gqlgen's error presenter.
func (r *reporter) present(ctx context.Context, err error) *gqlerror.Error {
	if r.reported++; r.reported > query.MaxErrors {
		return nil
	}
	located := graphql.DefaultErrorPresenter(ctx, err)
	public := fault.Public(err)
	// A field whose arguments are still unset failed while they were decoded.
	if field := graphql.GetFieldContext(ctx); field != nil && field.Args == nil &&
		field.Field.Field != nil && len(field.Field.Definition.Arguments) > 0 {
		public = fault.New(fault.BadUserInput, "%s", query.Brief(located.Message))
	}
	return r.describe(public, &gqlerror.Error{Path: located.Path, Locations: located.Locations})
}

func (r *reporter) describe(public *fault.Error, problem *gqlerror.Error) *gqlerror.Error {
	r.lastCode = string(public.Code)
	problem.Message, problem.Extensions = public.Message, map[string]any{"code": r.lastCode}
	if public.Code == fault.RateLimited {
		problem.Extensions["retryAfterSeconds"] = int(public.RetryAfter.Seconds())
	}
	if public.Cause == nil {
		return problem
	}
	if r.requestID == "" { // one line a request: its later errors tend to share the cause
		r.requestID = rand.Text()
		r.log.Error("a request failed", "requestId", r.requestID, "code", r.lastCode, "cause", public.Cause.Error(), stackOf(public.Cause))
	}
	problem.Extensions["requestId"] = r.requestID
	return problem
}

// rescue is deferred around the parts of gqlgen that do not recover by themselves.
func (r *reporter) rescue(answer *response) {
	if cause := recover(); cause != nil {
		*answer = r.failure(recovered(context.Background(), cause))
	}
}

type panicked struct {
	cause string
	stack []byte
}

func (p panicked) Error() string { return p.cause }

func recovered(_ context.Context, cause any) error { return panicked{fmt.Sprint(cause), debug.Stack()} }

func stackOf(err error) slog.Attr {
	if p, ok := errors.AsType[panicked](err); ok {
		return slog.String("stack", string(p.stack))
	}
	return slog.Attr{}
}
