package account

import (
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent/predicate"
	entsession "github.com/tandian/tandian/ent/session"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// A Redis that comes back with old data may hold a session that has since ended. So the row of an ended session stays,
// with no token, for as long as a copy could live, and a job deletes that copy again and again.
const (
	// revivedFor bounds how long such a copy is believed once Redis has come back.
	revivedFor = time.Minute
	// backdated is taken off an ended session's expiry, so that an instance whose clock is behind sees it as expired.
	backdated    = time.Minute
	keptAfterEnd = kv.MaxTTL + backdated + revivedFor
	pruneBatch   = 10_000
)

// noToken replaces the token's hash in an ended session. No token hashes to it.
var noToken = []byte("ended")

// Logout ends the actor's session or, with everywhere, all of the user's.
func (s *Service) Logout(ctx context.Context, by actor.Actor, everywhere bool) error {
	if err := by.RequireUser(); err != nil {
		return err
	}
	which := lo.Ternary(everywhere, entsession.UserID(by.UserID), entsession.ID(by.SessionID))
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return s.endSessions(ctx, tx, which) })
}

// endSessions makes sessions useless, and has their streams ended on every instance.
func (s *Service) endSessions(ctx context.Context, tx *outbox.Tx, which predicate.Session) error {
	ids, err := tx.Ent().Session.Query().Where(which, entsession.TokenHashNEQ(noToken)).IDs(ctx)
	if err != nil || len(ids) == 0 {
		return err
	}
	tx.Drop(s.sessions.Keys(ids)...)
	tx.AfterCommit(s.logouts.Announce)
	return tx.Ent().Session.Update().Where(store.In(entsession.FieldID, ids)).
		SetTokenHash(noToken).SetExpiresAt(time.Now().Add(-backdated)).Exec(ctx)
}

// dropEndedSessions deletes any copies of the sessions that have lately ended.
func (s *Service) dropEndedSessions(ctx context.Context) error {
	if s.redis.IsDown() {
		return nil
	}
	ended, err := s.db.Ent().Session.Query().Where(entsession.ExpiresAtLT(time.Now()), entsession.TokenHash(noToken)).IDs(ctx)
	if err != nil {
		return err
	}
	for ids := range slices.Chunk(ended, 1000) {
		if err := s.redis.Delete(ctx, s.sessions.Keys(ids)...); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) pruneSessions(ctx context.Context) error {
	old, err := s.db.Ent().Session.Query().Where(entsession.ExpiresAtLT(time.Now().Add(-keptAfterEnd))).Limit(pruneBatch).IDs(ctx)
	if err != nil || len(old) == 0 {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		tx.Drop(s.sessions.Keys(old)...)
		_, err := tx.Ent().Session.Delete().Where(store.In(entsession.FieldID, old)).Exec(ctx)
		return err
	})
}
