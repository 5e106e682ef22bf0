package account

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent/predicate"
	entsession "github.com/tandian/tandian/ent/session"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const pruneBatch = 10_000

// Logout ends the actor's session or, with everywhere, all of the user's.
func (s *Service) Logout(ctx context.Context, by actor.Actor, everywhere bool) error {
	if err := by.RequireUser(); err != nil {
		return err
	}
	which := lo.Ternary(everywhere, entsession.UserID(by.UserID), entsession.ID(by.SessionID))
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return s.endSessions(ctx, tx, which) })
}

func (s *Service) endAllSessions(ctx context.Context, tx *outbox.Tx, userID int64) error {
	return s.endSessions(ctx, tx, entsession.UserID(userID))
}

// endSessions deletes sessions, and has their streams ended on every instance.
func (s *Service) endSessions(ctx context.Context, tx *outbox.Tx, which predicate.Session) error {
	ids, err := tx.Ent().Session.Query().Where(which).IDs(ctx)
	if err != nil || len(ids) == 0 {
		return err
	}
	tx.Drop(s.sessions.Keys(ids)...)
	tx.AfterCommit(s.logouts.Announce)
	_, err = tx.Ent().Session.Delete().Where(store.In(entsession.FieldID, ids)).Exec(ctx)
	return err
}

// pruneSessions waits a minute past the expiry, so that it never meets a renewal that is under way.
func (s *Service) pruneSessions(ctx context.Context) error {
	expired := entsession.ExpiresAtLT(time.Now().Add(-time.Minute))
	old, err := s.db.Ent().Session.Query().Where(expired).Limit(pruneBatch).IDs(ctx)
	if err != nil || len(old) == 0 {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		return s.endSessions(ctx, tx, store.In(entsession.FieldID, old))
	})
}
