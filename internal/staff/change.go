package staff

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/ent/predicate"
	entstaffinvitation "github.com/tandian/tandian/ent/staffinvitation"
	entstaffmember "github.com/tandian/tandian/ent/staffmember"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// maxPlaces bounds both the staff of a shop and the shops of a person, since neither list is paged.
const maxPlaces = 200

// Set gives the owner of a phone a role at a shop or, if role is nil, removes them. It is not for managers, since it
// shows whose a phone is and needs no consent. It is safe to repeat.
func (s *Service) Set(ctx context.Context, by actor.Actor, shopID int64, phone string, role *Role) error {
	if err := by.Require(actor.AppointStaff); err != nil {
		return err
	}
	userID, err := s.accounts.IDByPhone(ctx, phone)
	if err != nil {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		at, err := s.lockPlace(ctx, tx, shopID, userID)
		switch {
		case err != nil:
			return err
		case role == nil && at.role == "":
			return nil
		case role == nil:
			return s.dismiss(ctx, tx, by, at)
		case !at.hasAccount:
			return fault.Refuse(fault.NotFound, "phone", "no account has this phone; its owner must sign in once first")
		}
		return s.appointFor(ctx, tx, by, at, *role, "phone")
	})
}

// AppointManager is Set for a known user, within a larger transaction.
func (s *Service) AppointManager(ctx context.Context, tx *outbox.Tx, by actor.Actor, shopID, userID int64) error {
	at, err := s.lockPlace(ctx, tx, shopID, userID)
	if err != nil {
		return err
	}
	if !at.hasAccount {
		return fault.Missing("id", "user")
	}
	return s.appointFor(ctx, tx, by, at, Manager, "id")
}

// appointFor is appoint by someone on the site's team.
func (s *Service) appointFor(ctx context.Context, tx *outbox.Tx, by actor.Actor, at place, role Role, path string) error {
	if err := s.useRole(ctx, tx, by, at, acts.StaffSet, new(string(role))); err != nil {
		return err
	}
	_, err := s.appoint(ctx, tx, at, role, path)
	return err
}

// dismiss is leave by someone on the site's team.
func (s *Service) dismiss(ctx context.Context, tx *outbox.Tx, by actor.Actor, at place) error {
	if err := s.useRole(ctx, tx, by, at, acts.StaffRemoved, nil); err != nil {
		return err
	}
	return at.leave(ctx, tx)
}

// useRole checks that the actor has no stake in a person's place, and records the act.
func (s *Service) useRole(ctx context.Context, tx *outbox.Tx, by actor.Actor, at place, action acts.Action, detail *string) error {
	if err := cmp.Or(s.accounts.RequireImpartial(ctx, tx, by, at.userID), RequireOutsider(ctx, tx, by, at.shopID)); err != nil {
		return err
	}
	return acts.Record(ctx, tx, by, acts.Act{Action: action, Kind: ident.Shop, ID: at.shopID, PersonID: at.userID, Reason: detail})
}

// Remove ends a person's role at a shop. Anyone may resign, also while suspended. It is safe to repeat.
func (s *Service) Remove(ctx context.Context, by actor.Actor, shopID, userID int64) error {
	resigning := !by.IsGuest() && userID == by.UserID
	if !resigning {
		if err := s.RequireActive(ctx, by, Manager, actor.AppointStaff, shopID); err != nil {
			return err
		}
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		at, err := s.lockPlace(ctx, tx, shopID, userID)
		switch {
		case err != nil:
			return err
		case userID == 0:
			return fault.Missing("userId", "user")
		case resigning, at.role == "":
			return at.leave(ctx, tx)
		}
		own, err := RoleAt(ctx, tx, shopID, by.UserID)
		switch {
		case err != nil:
			return err
		case own == Manager && at.role == Cashier:
			return at.leave(ctx, tx)
		case !by.Can(actor.AppointStaff):
			return fault.New(fault.Forbidden, "a manager may not remove another manager")
		}
		return s.dismiss(ctx, tx, by, at)
	})
}

// moveStaff leaves someone who works at both shops the higher of their two roles.
func moveStaff(ctx context.Context, tx *outbox.Tx, from, to int64) (more bool, err error) {
	leaving, err := store.Select[*ent.StaffMember](ctx, tx, `DELETE FROM staff_members WHERE shop_id = $1 RETURNING user_id, role`, from)
	for _, member := range leaving {
		upsert := tx.Ent().StaffMember.Create().SetShopID(to).SetUserID(member.UserID).SetRole(member.Role).
			OnConflictColumns(entstaffmember.FieldUserID, entstaffmember.FieldShopID).UpdateShopID()
		if Role(member.Role) == Manager {
			upsert.UpdateRole()
		}
		if err := upsert.Exec(ctx); err != nil {
			return false, fmt.Errorf("moving staff: %w", err)
		}
	}
	return false, err
}

func removeUser(ctx context.Context, tx *outbox.Tx, userID int64) error {
	_, err := tx.Ent().StaffMember.Delete().Where(entstaffmember.UserID(userID)).Exec(ctx)
	return err
}

// place is one person at one shop, with both locked.
type place struct {
	shopID, userID int64
	hasAccount     bool
	// role is empty if the person does not work there.
	role Role
}

// lockPlace keeps out a deletion of the account, and other changes that count towards maxPlaces.
func (s *Service) lockPlace(ctx context.Context, tx *outbox.Tx, shopID, userID int64) (place, error) {
	users, err := account.Lock(ctx, tx, userID)
	if err != nil {
		return place{}, err
	}
	exists, err := s.lockShop(ctx, tx, shopID)
	if err != nil {
		return place{}, err
	}
	if !exists {
		return place{}, fault.Missing("shopId", "shop")
	}
	held, err := RoleAt(ctx, tx, shopID, userID)
	return place{shopID: shopID, userID: userID, hasAccount: users[userID] != nil, role: held}, err
}

// appoint gives a person a role in place of any other. A refusal blames the argument at path.
func (s *Service) appoint(ctx context.Context, tx *outbox.Tx, at place, role Role, path string) (*ent.StaffMember, error) {
	members := tx.Ent().StaffMember
	here, theirs := entstaffmember.ShopID(at.shopID), entstaffmember.UserID(at.userID)
	for _, others := range []predicate.StaffMember{
		entstaffmember.And(here, entstaffmember.Not(theirs)), entstaffmember.And(theirs, entstaffmember.Not(here)),
	} {
		count, err := members.Query().Where(others).Count(ctx)
		if err != nil {
			return nil, err
		}
		if count >= maxPlaces {
			return nil, fault.Refuse(fault.LimitReached, path, "a shop has at most %d staff, and a person as many shops", maxPlaces)
		}
	}
	if role != Manager {
		if err := at.withdrawInvitations(ctx, tx); err != nil {
			return nil, err
		}
	}
	id, err := members.Create().SetShopID(at.shopID).SetUserID(at.userID).SetRole(string(role)).
		OnConflictColumns(entstaffmember.FieldUserID, entstaffmember.FieldShopID).UpdateRole().ID(ctx)
	if err != nil {
		return nil, fmt.Errorf("appointing staff: %w", err)
	}
	if err := s.Appointed.Record(ctx, tx, Event{ShopID: at.shopID, UserID: at.userID}); err != nil {
		return nil, err
	}
	return members.Get(ctx, id)
}

func (at place) leave(ctx context.Context, tx *outbox.Tx) error {
	if err := at.withdrawInvitations(ctx, tx); err != nil {
		return err
	}
	_, err := tx.Ent().StaffMember.Delete().Where(entstaffmember.ShopID(at.shopID), entstaffmember.UserID(at.userID)).Exec(ctx)
	return err
}

// withdrawInvitations keeps a manager who is dismissed from coming back with a code of their own.
func (at place) withdrawInvitations(ctx context.Context, tx *outbox.Tx) error {
	_, err := tx.Ent().StaffInvitation.Delete().
		Where(entstaffinvitation.ShopID(at.shopID), entstaffinvitation.InviterID(at.userID)).Exec(ctx)
	return err
}
