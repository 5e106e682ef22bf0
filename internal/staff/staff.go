// Package staff is who works at which shop, and what that lets them do. Roles are read from SQL for each request and
// never cached, so a removal holds at once on every instance.
package staff

import (
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entstaffmember "github.com/tandian/tandian/ent/staffmember"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/store"
)

// Role is the API's StaffRole.
type Role string

// A Manager may do all that a Cashier may.
const (
	Manager Role = "MANAGER"
	Cashier Role = "CASHIER"
)

// Service is the feature.
type Service struct {
	// Appointed is recorded when a person is given a role, with their row and the shop's locked.
	Appointed *event.Kind[Event]

	db       *store.DB
	writer   *outbox.Writer
	accounts *account.Service
	limiter  *ratelimit.Limiter
	lockShop LockShop
	byUser   *batch.Loader[int64, []*ent.StaffMember]
}

// LockShop locks a shop, and reports whether it exists and was not merged. Package shop, which is built on this one, provides it.
type LockShop func(ctx context.Context, tx *outbox.Tx, id int64) (bool, error)

// Event names a person at a shop.
type Event struct{ ShopID, UserID int64 }

// New returns the feature.
func New(on feature.Platform, accounts *account.Service, lockShop LockShop) *Service {
	s := &Service{Appointed: event.NewKind[Event](on.Events), db: on.DB, writer: on.Writer, accounts: accounts, limiter: on.Limiter, lockShop: lockShop}
	s.byUser = batch.NewLoader(s.loadByUser)
	return s
}

// Hooks end a deleted account's roles and invitations, and move a merged shop's.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		People: []feature.PersonColumn{
			{Name: "staff_members.user_id", Close: removeUser, Export: feature.Export{File: "jobs", Fields: "shop_id AS shop, role"}},
			feature.Deleted(s.db, "staff_invitations.inviter_id").
				Exported(feature.Export{File: "invitations", Fields: "shop_id AS shop, role, expires_at"}),
		},
		Shops: []feature.ShopColumn{{Name: "staff_members.shop_id", Move: moveStaff}, feature.Moved("staff_invitations.shop_id")},
	}
}

func (s *Service) loadByUser(ctx context.Context, userIDs []int64) (map[int64][]*ent.StaffMember, error) {
	rows, err := s.db.Ent().StaffMember.Query().
		Where(store.In(entstaffmember.FieldUserID, userIDs)).Order(entstaffmember.ByID()).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading staff roles: %w", err)
	}
	return lo.GroupBy(rows, func(row *ent.StaffMember) int64 { return row.UserID }), nil
}

// RolesOf returns the actor's own roles, oldest first.
func (s *Service) RolesOf(ctx context.Context, by actor.Actor) ([]*ent.StaffMember, error) {
	if by.IsGuest() {
		return nil, nil
	}
	roles, err := scope.Once(ctx, s.byUser, []int64{by.UserID}, s.byUser.Load)
	if err != nil {
		return nil, err
	}
	return roles[0], nil
}

// Works returns a test of whether the actor has a role at a shop.
func (s *Service) Works(ctx context.Context, by actor.Actor, role Role) (func(shopID int64) bool, error) {
	held, err := s.RolesOf(ctx, by)
	return func(shopID int64) bool {
		return slices.ContainsFunc(held, func(row *ent.StaffMember) bool { return row.ShopID == shopID && Role(row.Role).covers(role) })
	}, err
}

func (r Role) covers(other Role) bool { return r == other || r == Manager }

// Holds is Works, except that someone with the permission passes at every shop.
func (s *Service) Holds(ctx context.Context, by actor.Actor, role Role, or actor.Permission) (func(shopID int64) bool, error) {
	if by.Can(or) {
		return func(int64) bool { return true }, nil
	}
	return s.Works(ctx, by, role)
}

// Require fails unless the actor has a role at a shop, or the permission.
func (s *Service) Require(ctx context.Context, by actor.Actor, role Role, or actor.Permission, shopID int64) error {
	holds, err := s.Holds(ctx, by, role, or)
	if err != nil || holds(shopID) {
		return err
	}
	who := lo.Ternary(role == Manager, "managers", "staff")
	return by.Forbid("only the shop's %s, and those whose role on the site allows it, may do this", who)
}

// RequireActive is Require for a write, which it also refuses to suspended staff.
func (s *Service) RequireActive(ctx context.Context, by actor.Actor, role Role, or actor.Permission, shopID int64) error {
	if err := s.Require(ctx, by, role, or, shopID); err != nil || by.Can(or) {
		return err
	}
	return by.RequireActive()
}

// RoleAt returns a person's role at a shop, which is empty if they have none.
func RoleAt(ctx context.Context, from store.Querier, shopID, userID int64) (Role, error) {
	held, err := store.Found(from.Ent().StaffMember.Query().Where(entstaffmember.ShopID(shopID), entstaffmember.UserID(userID)).Only(ctx))
	return Role(lo.FromPtr(held).Role), err
}

// RecordOutsider puts an act on the record, unless the actor's own role at the shop allowed it. A role on the site
// does not make up for a lower one at the shop.
func RecordOutsider(ctx context.Context, tx *outbox.Tx, by actor.Actor, role Role, shopID int64, act acts.Act) error {
	if by.Permissions == 0 {
		return nil
	}
	held, err := RoleAt(ctx, tx, shopID, by.UserID)
	if err != nil || held.covers(role) {
		return err
	}
	if held != "" && !by.Can(actor.LeadTeam) {
		return errInsider
	}
	return acts.Record(ctx, tx, by, act)
}

var errInsider = fault.New(fault.Forbidden, "you work at this shop, so this is left to someone else")

// RequireOutsider keeps all but admins from using a role of the site on a shop where they work.
func RequireOutsider(ctx context.Context, from store.Querier, by actor.Actor, shopID int64) error {
	if by.Can(actor.LeadTeam) {
		return nil
	}
	held, err := RoleAt(ctx, from, shopID, by.UserID)
	if held != "" {
		return errInsider
	}
	return err
}

// Managers returns the managers of each shop that has any.
func (s *Service) Managers(ctx context.Context, shopIDs []int64) (map[int64][]int64, error) {
	rows, err := s.db.Ent().StaffMember.Query().
		Where(store.In(entstaffmember.FieldShopID, shopIDs), entstaffmember.Role(string(Manager))).All(ctx)
	return lo.GroupByMap(rows, func(row *ent.StaffMember) (int64, int64) { return row.ShopID, row.UserID }), err
}

// OfShops returns each shop's staff, oldest first. A list is nil unless the actor manages that shop.
func (s *Service) OfShops(ctx context.Context, by actor.Actor, shopIDs []int64) ([][]*ent.StaffMember, error) {
	manages, err := s.Holds(ctx, by, Manager, actor.AppointStaff)
	if err != nil {
		return nil, err
	}
	lists := make([][]*ent.StaffMember, len(shopIDs))
	managed := lo.Filter(shopIDs, func(id int64, _ int) bool { return manages(id) })
	if len(managed) == 0 {
		return lists, nil
	}
	rows, err := s.db.Ent().StaffMember.Query().
		Where(store.In(entstaffmember.FieldShopID, managed)).Order(entstaffmember.ByID()).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing staff: %w", err)
	}
	byShop := lo.GroupBy(rows, func(row *ent.StaffMember) int64 { return row.ShopID })
	for i, id := range shopIDs {
		if manages(id) {
			lists[i] = lo.CoalesceSliceOrEmpty(byShop[id])
		}
	}
	return lists, nil
}
