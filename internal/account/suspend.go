package account

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Suspend suspends a user until a time or, with nil, lifts the suspension. The caller has checked the actor's
// permission. A deleted account can be suspended too, which holds for its phone's next account, or its present one.
func (s *Service) Suspend(ctx context.Context, tx *outbox.Tx, by actor.Actor, userID int64, until *time.Time) (*ent.User, error) {
	user, err := store.Found(tx.Ent().User.Query().Where(entuser.ID(userID), store.Locked).Only(ctx))
	switch {
	case err != nil:
		return nil, err
	case user == nil:
		return nil, fault.Missing("id", "user")
	case user.SuccessorID != 0:
		return s.Suspend(ctx, tx, by, user.SuccessorID, until)
	case until != nil && s.isAdmin(user.Phone):
		return nil, input.Refuse("id", "is an admin; take the phone out of --admin-phones first")
	}
	if err := s.RequireImpartial(ctx, tx, by, userID); err != nil {
		return nil, err
	}
	return user, s.setSuspension(ctx, tx, user, until)
}

// setSuspension writes to a locked user.
func (s *Service) setSuspension(ctx context.Context, tx *outbox.Tx, user *ent.User, until *time.Time) error {
	if err := s.refreshSessions(ctx, tx, user.ID); err != nil {
		return err
	}
	tx.Drop(s.ejected.Key())

	onlyMoved := SuspendedUntil(user) != nil && until != nil
	changed := !onlyMoved && (user.SuspendedUntil != nil || until != nil)
	user.SuspendedUntil = until
	update := tx.Ent().User.UpdateOneID(user.ID)
	if until == nil {
		update.ClearSuspendedUntil()
	} else {
		update.SetSuspendedUntil(*until)
		if err := s.suspensionEnds.RecordAt(ctx, tx, *until, Event{UserID: user.ID}); err != nil {
			return err
		}
	}
	if err := update.Exec(ctx); err != nil || !changed {
		return err
	}
	return s.StandingChanged.Record(ctx, tx, Event{UserID: user.ID})
}

// endSuspension clears a suspension whose time is up, unless it has since been lifted or lengthened.
func (s *Service) endSuspension(ctx context.Context, e event.Occurrence[Event]) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		user, err := store.Found(tx.Ent().User.Query().
			Where(entuser.ID(e.Item.UserID), entuser.SuspendedUntilLTE(time.Now()), store.Locked).Only(ctx))
		if user == nil {
			return err
		}
		return s.setSuspension(ctx, tx, user, nil)
	})
}

// SuspendedUntil returns the end of a user's suspension, or nil if there is none now.
func SuspendedUntil(user *ent.User) *time.Time {
	if user.SuspendedUntil == nil || user.SuspendedUntil.Before(time.Now()) {
		return nil
	}
	return user.SuspendedUntil
}

// Ejected is the users who are suspended, or deleted with content left to purge.
type Ejected map[int64]Standing

// Standing is why a user is ejected. Its time is in microseconds.
type Standing struct {
	SuspendedUntil int64 `json:"s,omitempty"`
	Deleted        bool  `json:"d,omitempty"`
}

// Ejected returns the cache of them.
func (s *Service) Ejected() *cache.Single[Ejected] { return s.ejected }

func (s *Service) loadEjected(ctx context.Context) (Ejected, error) {
	suspended := entuser.And(entuser.SuspendedUntilGT(time.Now()), entuser.DeletedAtIsNil())
	beingPurged := entuser.And(entuser.DeletedAtNotNil(), entuser.PurgedAtIsNil())
	rows, err := s.db.Ent().User.Query().Where(entuser.Or(suspended, beingPurged)).
		Select(entuser.FieldSuspendedUntil, entuser.FieldDeletedAt).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading suspended users: %w", err)
	}
	return lo.Associate(rows, func(row *ent.User) (int64, Standing) {
		return row.ID, Standing{SuspendedUntil: lo.FromPtr(row.SuspendedUntil).UnixMicro(), Deleted: row.DeletedAt != nil}
	}), nil
}
