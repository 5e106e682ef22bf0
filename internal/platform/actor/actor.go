// Package actor says who is making a request.
package actor

import (
	"context"
	"time"

	"github.com/tandian/tandian/internal/platform/fault"
)

// Actor is a signed-in user or, with a zero UserID, a guest.
type Actor struct {
	UserID    int64
	SessionID int64
	// Phone is in E.164 form.
	Phone string
	Admin bool
	// SuspendedUntil is in the past unless the user is suspended.
	SuspendedUntil time.Time
	// Address is the client's network address, as rate limits count it.
	Address string
}

// Operator acts for whoever runs a command on the server's own machine.
var Operator = Actor{Admin: true}

// IsGuest reports whether nobody is signed in.
func (a Actor) IsGuest() bool { return a.UserID == 0 }

// RequireUser fails for a guest.
func (a Actor) RequireUser() error {
	if a.IsGuest() {
		return fault.New(fault.Unauthenticated, "sign in first, and send the header Authorization: Bearer TOKEN")
	}
	return nil
}

// RequireActive fails for a guest, and refuses a suspended user. Every write
// calls it, but for the few that a suspension leaves open.
func (a Actor) RequireActive() error {
	if a.SuspendedUntil.After(time.Now()) {
		return fault.Refuse(fault.Suspended, "", "your account is suspended until %s", a.SuspendedUntil.UTC().Format(time.RFC3339))
	}
	return a.RequireUser()
}

// RequireAdmin fails for all but admins.
func (a Actor) RequireAdmin() error {
	if a.Admin {
		return nil
	}
	if err := a.RequireUser(); err != nil {
		return err
	}
	return fault.New(fault.Forbidden, "only admins may do this")
}

type contextKey struct{}

// With carries a from the transport to the resolvers of one root field.
func With(ctx context.Context, a Actor) context.Context {
	return context.WithValue(ctx, contextKey{}, &a)
}

// From returns the actor that With was given.
func From(ctx context.Context) Actor { return *ctx.Value(contextKey{}).(*Actor) }

// Become has the rest of a login's payload resolved for the user who signed in.
func Become(ctx context.Context, a Actor) { *ctx.Value(contextKey{}).(*Actor) = a }
