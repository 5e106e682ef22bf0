// Package fault is the one way to fail. A Refusal goes into a mutation's
// payload and an Error becomes a coded top-level error. Any other error is
// internal: it is logged and never sent.
package fault

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Code is the extensions.code of a top-level error.
type Code string

const (
	Unauthenticated Code = "UNAUTHENTICATED"
	Forbidden       Code = "FORBIDDEN"
	BadUserInput    Code = "BAD_USER_INPUT"
	RateLimited     Code = "RATE_LIMITED"
	QueryTooComplex Code = "QUERY_TOO_COMPLEX"
	Unavailable     Code = "UNAVAILABLE"
	Internal        Code = "INTERNAL"
)

// Error is a failure whose Code and Message are safe to send.
type Error struct {
	Code    Code
	Message string
	// RetryAfter is set for RateLimited.
	RetryAfter time.Duration
	// Cause is for the log only.
	Cause error
}

// New returns a coded error with a message for the client.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Outage reports that a store or service did not answer, so a retry may work.
func Outage(cause error) *Error {
	return &Error{Code: Unavailable, Message: "the service is unavailable for now; try again", Cause: cause}
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Cause.Error()
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// Public returns what a client may learn of err. A Refusal outside a payload
// is bad input.
func Public(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return &Error{Code: BadUserInput, Message: refusal.Message}
	}
	if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
		return Outage(err)
	}
	return &Error{Code: Internal, Message: "internal error", Cause: err}
}
