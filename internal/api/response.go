package api

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"log/slog"
	"slices"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/tandian/tandian/graph/execute"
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
	out = append(slices.Grow(out, len(r.data)+len(`{"data":}`)), '{')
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
	errors    gqlerror.List
	lastCode  string
}

// takeErrors returns the errors that were reported, and starts the next response.
func (r *reporter) takeErrors() gqlerror.List {
	reported := r.errors
	r.requestID, r.errors = "", nil
	return reported
}

func (r *reporter) failure(err error) response {
	if problems, ok := errors.AsType[gqlerror.List](err); ok {
		return response{errors: problems}
	}
	refused, _ := errors.AsType[malformed](err)
	return response{errors: gqlerror.List{r.describe(fault.Public(err), &gqlerror.Error{})}, status: refused.status}
}

// Report records the error of a field.
func (r *reporter) Report(err error, where *gqlerror.Error) {
	public := fault.Public(err)
	r.lastCode = string(public.Code)
	if len(r.errors) < query.MaxErrors {
		r.errors = append(r.errors, r.describe(public, where))
	}
}

func (r *reporter) describe(public *fault.Error, problem *gqlerror.Error) *gqlerror.Error {
	problem.Message, problem.Extensions = public.Message, map[string]any{"code": string(public.Code)}
	if public.Code == fault.RateLimited {
		problem.Extensions["retryAfterSeconds"] = int(public.RetryAfter.Seconds())
	}
	if public.Cause == nil {
		return problem
	}
	if r.requestID == "" { // A request logs one line, since its later errors tend to share the cause.
		r.requestID = rand.Text()
		r.log.Error("a request failed", "requestId", r.requestID, "code", string(public.Code), "cause", public.Cause.Error(), stackOf(public.Cause))
	}
	problem.Extensions["requestId"] = r.requestID
	return problem
}

// rescue is deferred, to answer a panic outside the resolvers.
func (r *reporter) rescue(answer *response) {
	if cause := recover(); cause != nil {
		*answer = r.failure(execute.Recovered(cause))
	}
}

func stackOf(err error) slog.Attr {
	if p, ok := errors.AsType[execute.Panic](err); ok {
		return slog.String("stack", string(p.Stack))
	}
	return slog.Attr{}
}
