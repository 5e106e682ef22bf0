// Package actor says who is making a request.
package actor

import (
	"context"
	"time"

	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/fault"
)

// Permission is something that not everyone may do, or a set of such things.
type Permission uint

const (
	// Moderate is to judge reports, remove what others wrote, suspend people, and see those who are hidden.
	Moderate Permission = 1 << iota
	// EditCatalog is to create, change, close and merge shops and their types, and to judge requests.
	EditCatalog
	// AppointStaff is to see, appoint and remove any shop's staff.
	AppointStaff
	// RunShops is to do at any shop what only its staff may: its vouchers, its till and its replies.
	RunShops
	FindPeople
	// MoveAccounts is to give someone's account another phone.
	MoveAccounts
	// ReadOrders is to see anyone's orders and their payments, and to ask for their refund.
	ReadOrders
	// RecordPayments is to confirm that money came in or went back.
	RecordPayments
	ReadSales
	RedeemWithoutCode
	UndoRedemptions
	// ReadRecords is to see the visitor counts and the record of acts.
	ReadRecords
	// LeadTeam is to give roles, and to use the other permissions on oneself and on the team.
	LeadTeam
	ExceedRateLimits

	// All is what an admin has.
	All = ^Permission(0)
)

// Actor is a signed-in user or, with a zero UserID, a guest.
type Actor struct {
	UserID    int64
	SessionID int64
	// Phone is in E.164 form.
	Phone       string
	Permissions Permission
	// SuspendedUntil is in the past unless the user is suspended.
	SuspendedUntil time.Time
	// Address is the client's network address, as rate limits count it.
	Address string
}

// Operator acts for whoever runs a command on the server's own machine.
var Operator = Actor{Permissions: All}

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

// Can reports whether the actor has a permission.
func (a Actor) Can(permission Permission) bool { return a.Permissions&permission == permission }

// Require fails unless the actor has a permission.
func (a Actor) Require(permission Permission) error {
	if a.Can(permission) {
		return nil
	}
	return a.Forbid("you have no role that allows this")
}

// Forbid is the error for an actor who lacks a right. A guest is asked to sign in instead.
func (a Actor) Forbid(format string, args ...any) error {
	if err := a.RequireUser(); err != nil {
		return err
	}
	return fault.New(fault.Forbidden, format, args...)
}

// Caller is whom the actor's use of scarce things counts against.
func (a Actor) Caller() fair.Caller {
	if a.IsGuest() {
		return fair.Caller{Address: a.Address}
	}
	return fair.Caller{ID: a.UserID}
}

type contextKey struct{}

// With carries a from the transport to the resolvers of one root field.
func With(ctx context.Context, a Actor) context.Context {
	return context.WithValue(ctx, contextKey{}, &a)
}

// From returns the actor that With was given.
func From(ctx context.Context) Actor { return *ctx.Value(contextKey{}).(*Actor) }

// Become has the rest of a payload resolved for the user who has just signed in, or changed their phone.
func Become(ctx context.Context, a Actor) { *ctx.Value(contextKey{}).(*Actor) = a }
