package account

import (
	"cmp"
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entsession "github.com/tandian/tandian/ent/session"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Suspend suspends a user until a time or, with nil, lifts the suspension. The
// caller has checked that an admin asks for it.
func (s *Service) Suspend(ctx context.Context, tx *outbox.Tx, userID int64, until *time.Time) (*ent.User, error) {
	users, err := Lock(ctx, tx, userID)
	if users[userID] == nil {
		return nil, cmp.Or[error](err, fault.Missing("id", "user"))
	}
	if until != nil && s.isAdmin(users[userID].Phone) {
		return nil, input.Refuse("id", "is an admin; take the phone out of --admin-phones first")
	}
	// A session's cached copy says whether its user is suspended.
	sessions, err := tx.Ent().Session.Query().Where(entsession.UserID(userID)).IDs(ctx)
	if err != nil {
		return nil, err
	}
	tx.Drop(s.sessions.Keys(sessions)...)
	s.Invalidate(tx, userID)
	s.visibility.InvalidateEjected(tx)
	update := tx.Ent().User.UpdateOneID(userID)
	if until == nil {
		return update.ClearSuspendedUntil().Save(ctx)
	}
	return update.SetSuspendedUntil(*until).Save(ctx)
}

// inheritSuspension moves a suspension from a deleted account to its phone's new one.
func (s *Service) inheritSuspension(ctx context.Context, tx *outbox.Tx, user *ent.User) error {
	former, err := store.Found(tx.Ent().User.Query().
		Where(entuser.FormerPhone(s.phoneDigest(user.Phone)), entuser.SuspendedUntilGT(time.Now())).First(ctx))
	if former == nil {
		return err
	}
	user.SuspendedUntil = former.SuspendedUntil
	s.Invalidate(tx, user.ID, former.ID)
	s.visibility.InvalidateEjected(tx)
	if err := tx.Ent().User.UpdateOneID(former.ID).ClearSuspendedUntil().Exec(ctx); err != nil {
		return err
	}
	return tx.Ent().User.UpdateOneID(user.ID).SetSuspendedUntil(*former.SuspendedUntil).Exec(ctx)
}

// SuspendedUntil returns the end of a user's suspension, or nil if there is none now.
func SuspendedUntil(user *ent.User) *time.Time {
	if user.SuspendedUntil == nil || user.SuspendedUntil.Before(time.Now()) {
		return nil
	}
	return user.SuspendedUntil
}
