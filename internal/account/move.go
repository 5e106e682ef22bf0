package account

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/tandian/tandian/ent"
	entsession "github.com/tandian/tandian/ent/session"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// ChangePhone moves the actor's account to another phone, given a login code for each. It returns the actor
// as they then are.
func (s *Service) ChangePhone(ctx context.Context, by actor.Actor, typedPhone, code, currentCode string) (moved actor.Actor, err error) {
	if err := by.RequireActive(); err != nil {
		return moved, err
	}
	phone, err := ParsePhone(typedPhone, s.settings.Region)
	if err != nil {
		return moved, err
	}
	if phone == by.Phone {
		return moved, input.Refuse("phone", "is your phone already")
	}
	if s.isAdmin(by.Phone) {
		return moved, input.Refuse("phone", "cannot change, since an admin's phone is set by --admin-phones")
	}
	checkCodes := func(ifRight string) error {
		if err := s.checkCode(ctx, by.Phone, "currentCode", currentCode, ifRight); err != nil {
			return err
		}
		return s.checkCode(ctx, phone, "code", code, ifRight)
	}
	// Only the number's holder learns whether it has an account, and a refusal wastes neither code.
	if err := checkCodes(keepCode); err != nil {
		return moved, err
	}
	spend := sync.OnceValue(func() error { return checkCodes(spendCode) })
	err = s.changeOwn(ctx, by, func(ctx context.Context, tx *outbox.Tx, user *ent.User) error {
		if user.Phone != by.Phone {
			return ErrSessionEnded
		}
		if err := s.move(ctx, tx, user, phone, by.SessionID); err != nil {
			return err
		}
		moved = s.actorOf(by.SessionID, sessionOf(user))
		return spend()
	})
	return moved, err
}

// SetPhone moves the account of someone who has lost their number.
func (s *Service) SetPhone(ctx context.Context, by actor.Actor, userID int64, typedPhone, reason string) (*ent.User, error) {
	if err := cmp.Or(by.Require(actor.MoveAccounts), acts.RequireReason(reason)); err != nil {
		return nil, err
	}
	phone, err := ParsePhone(typedPhone, s.settings.Region)
	if err != nil {
		return nil, err
	}
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.User, error) {
		user, err := lockOne(ctx, tx, userID, "id")
		if err != nil {
			return nil, err
		}
		if err := s.RequireImpartial(ctx, tx, by, userID); err != nil {
			return nil, err
		}
		if s.isAdmin(user.Phone) {
			return nil, input.Refuse("id", "is an admin, whose phone is set by --admin-phones")
		}
		if err := s.move(ctx, tx, user, phone, 0); err != nil {
			return nil, err
		}
		return user, acts.Record(ctx, tx, by, acts.Act{Action: acts.PhoneChanged, Kind: ident.User, ID: userID, PersonID: userID, Reason: &reason})
	})
}

// move gives a locked user another phone, and ends all their sessions but one.
func (s *Service) move(ctx context.Context, tx *outbox.Tx, user *ent.User, phone string, keptSession int64) error {
	if s.isAdmin(phone) {
		return input.Refuse("phone", "is kept for an admin")
	}
	err := tx.Ent().User.UpdateOneID(user.ID).SetPhone(phone).Exec(ctx)
	if ent.IsConstraintError(err) || phone == user.Phone {
		return input.Refuse("phone", "has an account already")
	}
	if err != nil {
		return fmt.Errorf("changing a phone: %w", err)
	}
	if err := s.leavePhone(ctx, tx, user); err != nil {
		return err
	}
	user.Phone = phone
	if err := s.endSessions(ctx, tx, entsession.And(entsession.UserID(user.ID), entsession.IDNEQ(keptSession))); err != nil {
		return err
	}
	if err := s.refreshSessions(ctx, tx, user.ID); err != nil {
		return err
	}
	return s.inherit(ctx, tx, user)
}
