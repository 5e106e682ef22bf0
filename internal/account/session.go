package account

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entsession "github.com/tandian/tandian/ent/session"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// session is what a request needs to know of its token, "ID.SECRET".
type session struct {
	ID             int64      `json:"-" sql:"id"`
	UserID         int64      `json:"u" sql:"user_id"`
	Phone          string     `json:"p" sql:"phone"`
	TokenHash      []byte     `json:"h" sql:"token_hash"`
	ExpiresAt      time.Time  `json:"e" sql:"expires_at"`
	SuspendedUntil *time.Time `json:"s,omitempty" sql:"suspended_until"`
	Roles          int        `json:"r,omitempty" sql:"site_roles"`
}

func sessionOf(user *ent.User) *session {
	return &session{UserID: user.ID, Phone: user.Phone, SuspendedUntil: user.SuspendedUntil, Roles: user.SiteRoles}
}

// refreshSessions is for a change to what a locked user's sessions copy. It also has their streams looked at.
func (s *Service) refreshSessions(ctx context.Context, tx *outbox.Tx, userID int64) error {
	ids, err := tx.Ent().Session.Query().Where(entsession.UserID(userID)).IDs(ctx)
	tx.Drop(s.sessions.Keys(ids)...)
	tx.AfterCommit(s.logouts.Announce)
	s.Invalidate(tx, userID)
	return err
}

// loadSessions is written by hand, since ent would take a second statement for the users.
func (s *Service) loadSessions(ctx context.Context, ids []int64) (map[int64]*session, error) {
	rows, err := store.Select[*session](ctx, s.db, `
		SELECT s.id, user_id, phone, token_hash, expires_at, suspended_until, site_roles
		FROM sessions s JOIN users u ON u.id = user_id WHERE s.id = ANY($1)`, ids)
	return lo.KeyBy(rows, func(row *session) int64 { return row.ID }), err
}

// StartSession returns a new token for an E.164 phone, whose account it creates
// on first use.
func (s *Service) StartSession(ctx context.Context, phone string) (token string, user actor.Actor, err error) {
	secret := s.newSecret()
	hash := sha256.Sum256([]byte(secret))
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		account, err := s.findOrCreate(ctx, tx, phone)
		if err != nil {
			return err
		}
		row, err := tx.Ent().Session.Create().SetUserID(account.ID).SetTokenHash(hash[:]).SetExpiresAt(s.freshExpiry()).Save(ctx)
		if err != nil {
			return err
		}
		user = s.actorOf(row.ID, sessionOf(account))
		tx.Drop(s.sessions.Key(row.ID)) // a guess at this ID may be remembered as a miss
		return nil
	})
	return strconv.FormatInt(user.SessionID, 36) + "." + secret, user, err
}

// findOrCreate returns the phone's account, locked.
func (s *Service) findOrCreate(ctx context.Context, tx *outbox.Tx, phone string) (*ent.User, error) {
	nickname := NewNickname()
	// A conflict updates a column that is no key, and so locks the row without holding up its orders.
	id, err := tx.Ent().User.Create().SetPhone(phone).SetNickname(nickname).SetCreatedAt(time.Now().Truncate(time.Microsecond)).
		OnConflictColumns(entuser.FieldPhone).Update(func(existing *ent.UserUpsert) { existing.SetIgnore(entuser.FieldNickname) }).ID(ctx)
	if err != nil {
		return nil, err
	}
	account, err := tx.Ent().User.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if isNew := account.Nickname == nickname; isNew {
		if err := s.Renamed.Record(ctx, tx, id); err != nil {
			return nil, err
		}
	}
	return account, s.inherit(ctx, tx, account)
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
	return s.actorOf(id, found), nil
}

func (s *Service) actorOf(sessionID int64, current *session) actor.Actor {
	by := actor.Actor{UserID: current.UserID, SessionID: sessionID, Phone: current.Phone, SuspendedUntil: lo.FromPtr(current.SuspendedUntil)}
	if s.isAdmin(current.Phone) {
		by.Permissions = actor.All
	} else if by.SuspendedUntil.Before(time.Now()) {
		by.Permissions = permissionsOf(current.Roles)
	}
	return by
}

func (s *Service) renew(ctx context.Context, ids []int64) (map[int64]struct{}, error) {
	return nil, s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		tx.Drop(s.sessions.Keys(ids)...)
		return tx.Ent().Session.Update().Where(store.In(entsession.FieldID, ids)).SetExpiresAt(s.freshExpiry()).Exec(ctx)
	})
}
