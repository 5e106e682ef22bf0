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
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/event"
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

// LockShop locks a shop, and reports whether it exists. Package shop, which is built on this one, provides it.
type LockShop func(ctx context.Context, tx *outbox.Tx, id int64) (bool, error)

// Event names a person at a shop.
type Event struct{ ShopID, UserID int64 }

// New returns the feature.
func New(on feature.Platform, accounts *account.Service, lockShop LockShop) *Service {
	s := &Service{Appointed: event.NewKind[Event](on.Events), db: on.DB, writer: on.Writer, accounts: accounts, limiter: on.Limiter, lockShop: lockShop}
	s.byUser = batch.NewLoader(s.loadByUser)
	return s
}

// Hooks end a deleted account's roles and invitations.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{People: []feature.PersonColumn{
		{Name: "staff_members.user_id", Close: removeUser},
		feature.Deleted(s.db, "staff_invitations.inviter_id"),
	}}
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

// Holds returns a test of whether the actor may act in a role at a shop. Admins may at every shop.
func (s *Service) Holds(ctx context.Context, by actor.Actor, role Role) (func(shopID int64) bool, error) {
	if by.Can(actor.RunShops) {
		return func(int64) bool { return true }, nil
	}
	held, err := s.RolesOf(ctx, by)
	return func(shopID int64) bool {
		return slices.ContainsFunc(held, func(row *ent.StaffMember) bool {
			return row.ShopID == shopID && (Role(row.Role) == role || Role(row.Role) == Manager)
		})
	}, err
}

// Require fails unless the actor may act in a role at a shop.
func (s *Service) Require(ctx context.Context, by actor.Actor, role Role, shopID int64) error {
	holds, err := s.Holds(ctx, by, role)
	if err != nil || holds(shopID) {
		return err
	}
	who := lo.Ternary(role == Manager, "managers", "staff")
	return by.Forbid("only admins and the shop's %s may do this", who)
}

// RequireActive is Require for a write, which it also refuses to suspended staff.
func (s *Service) RequireActive(ctx context.Context, by actor.Actor, role Role, shopID int64) error {
	if err := s.Require(ctx, by, role, shopID); err != nil || by.Can(actor.RunShops) {
		return err
	}
	return by.RequireActive()
}

// OfShops returns each shop's staff, oldest first. A list is nil unless the actor manages that shop.
func (s *Service) OfShops(ctx context.Context, by actor.Actor, shopIDs []int64) ([][]*ent.StaffMember, error) {
	manages, err := s.Holds(ctx, by, Manager)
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
