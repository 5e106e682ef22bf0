package staff

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/ent/predicate"
	entstaffinvitation "github.com/tandian/tandian/ent/staffinvitation"
	entstaffmember "github.com/tandian/tandian/ent/staffmember"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// maxPlaces bounds both the staff of a shop and the shops of a person, since neither list is paged.
const maxPlaces = 200

// Set gives the owner of a phone a role at a shop or, if role is nil, removes them. It is for admins only, since it
// shows whose a phone is and needs no consent. It is safe to repeat.
func (s *Service) Set(ctx context.Context, by actor.Actor, shopID int64, phone string, role *Role) error {
	if err := by.Require(actor.RunShops); err != nil {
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
		case role == nil:
			return at.leave(ctx, tx)
		case !at.hasAccount:
			return fault.Refuse(fault.NotFound, "phone", "no account has this phone; its owner must sign in once first")
		}
		_, err = s.appoint(ctx, tx, at, *role, "phone")
		return err
	})
}

// Remove ends a person's role at a shop. Anyone may resign, also while suspended. It is safe to repeat.
func (s *Service) Remove(ctx context.Context, by actor.Actor, shopID, userID int64) error {
	resigning := !by.IsGuest() && userID == by.UserID
	if !resigning {
		if err := s.RequireActive(ctx, by, Manager, shopID); err != nil {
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
		case at.role == Manager && !resigning && !by.Can(actor.RunShops):
			return fault.New(fault.Forbidden, "only admins may remove another manager")
		}
		return at.leave(ctx, tx)
	})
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
	held, err := store.Found(tx.Ent().StaffMember.Query().
		Where(entstaffmember.ShopID(shopID), entstaffmember.UserID(userID)).Only(ctx))
	return place{shopID: shopID, userID: userID, hasAccount: users[userID] != nil, role: Role(lo.FromPtr(held).Role)}, err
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
