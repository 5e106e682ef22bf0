package staff

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent/predicate"
	entshop "github.com/tandian/tandian/ent/shop"
	entstaffmember "github.com/tandian/tandian/ent/staffmember"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/store"
)

// maxPlaces bounds both the staff of a shop and the shops of a person, since neither list is paged.
const maxPlaces = 200

// Adding a cashier shows a manager whose account a phone is, so this limit keeps them from looking up phones in bulk.
var changes = ratelimit.Declare(ratelimit.Rule{Name: "staff-changes", What: "staff changes", Count: 100, Per: 24 * time.Hour})

// Set gives the owner of a phone a role at a shop or, if role is nil, removes them. It is safe to repeat.
func (s *Service) Set(ctx context.Context, by actor.Actor, shopID int64, phone string, role *Role) error {
	if err := s.RequireActive(ctx, by, Manager, shopID); err != nil {
		return err
	}
	errManagers := fault.New(fault.Forbidden, "only admins may appoint or remove a manager")
	if !by.Admin && lo.FromPtr(role) == Manager {
		return errManagers
	}
	if !by.Admin && role != nil {
		if err := s.limiter.Take(ctx, changes, strconv.FormatInt(by.UserID, 10), 1); err != nil {
			return err
		}
	}
	userID, err := s.accounts.IDByPhone(ctx, phone)
	if err != nil {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		// The locks keep out a deletion of the account, and other changes that count towards maxPlaces.
		users, err := account.Lock(ctx, tx, userID)
		if err != nil {
			return err
		}
		shop, err := store.Found(tx.Ent().Shop.Query().Where(entshop.ID(shopID), store.Locked).Only(ctx))
		if shop == nil {
			return cmp.Or[error](err, fault.Missing("shopId", "shop"))
		}
		if users[userID] == nil && role != nil {
			return fault.Refuse(fault.NotFound, "phone", "no account has this phone; its owner must sign in once first")
		}
		members := tx.Ent().StaffMember
		held, err := store.Found(members.Query().Where(entstaffmember.ShopID(shopID), entstaffmember.UserID(userID)).Only(ctx))
		switch {
		case err != nil || held == nil && role == nil:
			return err
		case held == nil:
			return add(ctx, tx, shopID, userID, *role)
		case !by.Admin && Role(held.Role) == Manager:
			return errManagers
		case role == nil:
			return members.DeleteOne(held).Exec(ctx)
		default:
			return members.UpdateOne(held).SetRole(string(*role)).Exec(ctx)
		}
	})
}

func add(ctx context.Context, tx *outbox.Tx, shopID, userID int64, role Role) error {
	members := tx.Ent().StaffMember
	for _, same := range []predicate.StaffMember{entstaffmember.ShopID(shopID), entstaffmember.UserID(userID)} {
		count, err := members.Query().Where(same).Count(ctx)
		if err != nil {
			return err
		}
		if count >= maxPlaces {
			return fault.Refuse(fault.LimitReached, "phone", "a shop has at most %d staff, and a person as many shops", maxPlaces)
		}
	}
	return members.Create().SetShopID(shopID).SetUserID(userID).SetRole(string(role)).Exec(ctx)
}

// RemoveUser ends all of a person's roles, in a transaction that has locked their row.
func (s *Service) RemoveUser(ctx context.Context, tx *outbox.Tx, userID int64) error {
	_, err := tx.Ent().StaffMember.Delete().Where(entstaffmember.UserID(userID)).Exec(ctx)
	return err
}
