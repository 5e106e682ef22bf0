package staff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strconv"
	"time"

	"github.com/tandian/tandian/ent"
	entstaffinvitation "github.com/tandian/tandian/ent/staffinvitation"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/shortcode"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	invitationLife = 24 * time.Hour
	// codeGroups gives 7e19 codes, too many to guess at any rate.
	codeGroups = 3
)

var (
	invitations = ratelimit.Declare(ratelimit.Rule{Name: "staff-changes", What: "invitations", Count: 100, Per: 24 * time.Hour})

	errNoInvitation = fault.Refuse(fault.WrongCode, "code", "the code is wrong, used or expired; ask for a new one")
)

// Invitation is a code that gives a role to the first person who enters it.
type Invitation struct {
	Code      string
	ExpiresAt time.Time
}

// Invite is for a manager who needs a cashier, and for those who appoint any shop's staff.
func (s *Service) Invite(ctx context.Context, by actor.Actor, shopID int64, role Role) (Invitation, error) {
	if err := s.RequireActive(ctx, by, Manager, actor.AppointStaff, shopID); err != nil {
		return Invitation{}, err
	}
	if !by.Can(actor.AppointStaff) {
		if role == Manager {
			return Invitation{}, fault.New(fault.Forbidden, "a manager may invite only cashiers")
		}
		if err := s.limiter.Take(ctx, invitations, strconv.FormatInt(by.UserID, 10), 1); err != nil {
			return Invitation{}, err
		}
	}
	code, expiresAt := shortcode.New(codeGroups), time.Now().Add(invitationLife).Truncate(time.Second)
	err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		inviter, err := s.lockPlace(ctx, tx, shopID, by.UserID)
		if err != nil {
			return err
		}
		if inviter.role != Manager || role == Manager {
			act := acts.Act{Action: acts.StaffInvited, Kind: ident.Shop, ID: shopID, Reason: new(string(role))}
			if err := cmp.Or(by.Require(actor.AppointStaff), RequireOutsider(ctx, tx, by, shopID), acts.Record(ctx, tx, by, act)); err != nil {
				return err
			}
		}
		if _, err := tx.Ent().StaffInvitation.Delete().Where(entstaffinvitation.ExpiresAtLT(time.Now())).Exec(ctx); err != nil {
			return fmt.Errorf("deleting expired invitations: %w", err)
		}
		return tx.Ent().StaffInvitation.Create().SetShopID(shopID).SetInviterID(by.UserID).SetRole(string(role)).
			SetCodeHash(hashOf(code)).SetExpiresAt(expiresAt).Exec(ctx)
	})
	return Invitation{Code: shortcode.Format(code), ExpiresAt: expiresAt}, err
}

// Join gives the actor the role that a code offers, and spends the code.
func (s *Service) Join(ctx context.Context, by actor.Actor, typedCode string) (member *ent.StaffMember, err error) {
	if err := by.RequireActive(); err != nil {
		return nil, err
	}
	offer, err := store.Found(s.db.Ent().StaffInvitation.Query().
		Where(entstaffinvitation.CodeHash(hashOf(shortcode.Parse(typedCode))), entstaffinvitation.ExpiresAtGT(time.Now())).
		WithInviter().Only(ctx))
	if err != nil {
		return nil, fmt.Errorf("finding an invitation: %w", err)
	}
	if offer == nil || offer.Edges.Inviter.DeletedAt != nil || account.SuspendedUntil(offer.Edges.Inviter) != nil {
		return nil, errNoInvitation
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		at, err := s.lockPlace(ctx, tx, offer.ShopID, by.UserID)
		if err != nil {
			return err
		}
		if !at.hasAccount {
			return account.ErrSessionEnded
		}
		if err := s.checkInviter(ctx, tx, offer, by.UserID); err != nil {
			return err
		}
		spent, err := tx.Ent().StaffInvitation.Delete().Where(entstaffinvitation.ID(offer.ID)).Exec(ctx)
		if err != nil {
			return err
		}
		if spent == 0 {
			return errNoInvitation
		}
		// A manager who tries a cashier's code must not be left with a shop that nobody runs. The code is kept.
		if at.role == Manager || at.role == Role(offer.Role) {
			return input.Refuse("code", "is for a shop where you are a %s already", at.role)
		}
		member, err = s.appoint(ctx, tx, at, Role(offer.Role), "code")
		return err
	})
	if err != nil {
		return nil, err
	}
	return member, nil
}

// checkInviter holds a code that came from a role on the site to that role's rules, and lets it die with the role.
func (s *Service) checkInviter(ctx context.Context, tx *outbox.Tx, offer *ent.StaffInvitation, joinerID int64) error {
	own, err := RoleAt(ctx, tx, offer.ShopID, offer.InviterID)
	if err != nil || own == Manager && Role(offer.Role) == Cashier {
		return err
	}
	inviter := s.accounts.RightsOf(offer.Edges.Inviter)
	if !inviter.Can(actor.AppointStaff) {
		return errNoInvitation
	}
	return s.accounts.RequireImpartial(ctx, tx, inviter, joinerID)
}

func hashOf(code string) []byte {
	hash := sha256.Sum256([]byte(code))
	return hash[:]
}
