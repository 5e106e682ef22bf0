package account

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	entsession "github.com/tandian/tandian/ent/session"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// session is what a request needs to know of its token, "ID.SECRET".
type session struct {
	ID        int64     `json:"-" sql:"id"`
	UserID    int64     `json:"u" sql:"user_id"`
	Phone     string    `json:"p" sql:"phone"`
	TokenHash []byte    `json:"h" sql:"token_hash"`
	ExpiresAt time.Time `json:"e" sql:"expires_at"`
}

func (s *Service) loadSessions(ctx context.Context, ids []int64) (map[int64]*session, error) {
	rows, err := store.Select[*session](ctx, s.db, `
		SELECT s.id, user_id, phone, token_hash, expires_at FROM sessions s JOIN users u ON u.id = user_id WHERE s.id = ANY($1)`, ids)
	return lo.KeyBy(rows, func(row *session) int64 { return row.ID }), err
}

// StartSession returns a new token for an E.164 phone, whose account it creates
// on first use.
func (s *Service) StartSession(ctx context.Context, phone string) (token string, user actor.Actor, err error) {
	secret := s.newSecret()
	hash := sha256.Sum256([]byte(secret))
	user = actor.Actor{Phone: phone, Admin: s.isAdmin(phone)}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) (err error) {
		// The empty update makes a conflict return the existing row.
		user.UserID, err = store.SelectOne[int64](ctx, tx, `
			INSERT INTO users (phone, nickname, created_at) VALUES ($1, $2, $3)
			ON CONFLICT (phone) DO UPDATE SET nickname = users.nickname RETURNING id`,
			phone, NewNickname(), time.Now().Truncate(time.Microsecond))
		if err != nil {
			return err
		}
		row, err := tx.Ent().Session.Create().SetUserID(user.UserID).SetTokenHash(hash[:]).SetExpiresAt(s.freshExpiry()).Save(ctx)
		if err != nil {
			return err
		}
		user.SessionID = row.ID
		tx.Drop(s.sessions.Key(row.ID)) // a guess at this ID may be remembered as a miss
		return nil
	})
	return strconv.FormatInt(user.SessionID, 36) + "." + secret, user, err
}

// freshExpiry adds a tenth to the idle time, so that a session is written at
// most once in each tenth and still lives its full time after every request.
func (s *Service) freshExpiry() time.Time {
	return time.Now().Add(s.settings.SessionTTL + s.settings.SessionTTL/10)
}

// Authenticate returns a token's user and renews the session. An unknown or
// expired token gives a guest.
func (s *Service) Authenticate(ctx context.Context, token string) (actor.Actor, error) {
	number, secret, _ := strings.Cut(token, ".")
	id, err := strconv.ParseInt(number, 36, 64)
	if wellFormed := err == nil && secret != ""; !wellFormed {
		return actor.Actor{}, nil
	}
	found, err := s.sessions.Get(ctx, id)
	if found == nil {
		return actor.Actor{}, err
	}
	hash, left := sha256.Sum256([]byte(secret)), time.Until(found.ExpiresAt)
	if subtle.ConstantTimeCompare(hash[:], found.TokenHash) == 0 || left <= 0 {
		return actor.Actor{}, nil
	}
	// The second case is a session from before the operator shortened the idle time.
	if left < s.settings.SessionTTL || left > 2*s.settings.SessionTTL {
		if _, err := s.renewals.One(ctx, id); err != nil {
			return actor.Actor{}, err
		}
	}
	return actor.Actor{UserID: found.UserID, SessionID: id, Phone: found.Phone, Admin: s.isAdmin(found.Phone)}, nil
}

func (s *Service) renew(ctx context.Context, ids []int64) (map[int64]struct{}, error) {
	return nil, s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		tx.Drop(s.sessions.Keys(ids)...)
		return tx.Ent().Session.Update().Where(store.In(entsession.FieldID, ids)).SetExpiresAt(s.freshExpiry()).Exec(ctx)
	})
}

// Logout ends the actor's session or, with everywhere, all of the user's.
func (s *Service) Logout(ctx context.Context, by actor.Actor, everywhere bool) error {
	if err := by.RequireUser(); err != nil {
		return err
	}
	defer s.logouts.Announce()
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		ended, err := store.Select[int64](ctx, tx,
			`DELETE FROM sessions WHERE user_id = $1 AND (id = $2 OR $3) RETURNING id`, by.UserID, by.SessionID, everywhere)
		tx.Drop(s.sessions.Keys(ended)...)
		return err
	})
}

func (s *Service) pruneSessions(ctx context.Context) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		ended, err := store.Select[int64](ctx, tx, `
			DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE expires_at < $1 LIMIT 10000) RETURNING id`, time.Now())
		tx.Drop(s.sessions.Keys(ended)...)
		return err
	})
}
