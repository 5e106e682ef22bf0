package account

import (
	"cmp"
	"context"
	"slices"
	"strings"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/ent/predicate"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Role is the API's SiteRole.
type Role string

// roles are stored as bits, in this order.
var roles = []struct {
	name   Role
	grants actor.Permission
}{
	{"MODERATOR", actor.Moderate},
	{"CATALOG", actor.EditCatalog | actor.AppointStaff},
	{"SUPPORT", actor.FindPeople | actor.MoveAccounts | actor.ReadOrders | actor.UndoRedemptions},
	// One token confirms all of a sale's payments, so it must not be rate-limited.
	{"FINANCE", actor.ReadOrders | actor.RecordPayments | actor.ReadSales | actor.ExceedRateLimits},
}

func permissionsOf(bits int) (all actor.Permission) {
	for i, role := range roles {
		if bits&(1<<i) != 0 {
			all |= role.grants
		}
	}
	return all
}

// RolesOf returns the roles whose rights an actor has now.
func RolesOf(by actor.Actor) (held []Role) {
	for _, role := range roles {
		if by.Can(role.grants) {
			held = append(held, role.name)
		}
	}
	return held
}

// Member is someone on the site's team. An admin has every role.
type Member struct {
	UserID  int64
	Roles   []Role
	IsAdmin bool
}

func (s *Service) memberOf(user *ent.User) *Member {
	isAdmin := s.isAdmin(user.Phone)
	rights := actor.Actor{Permissions: lo.Ternary(isAdmin, actor.All, permissionsOf(user.SiteRoles))}
	return &Member{UserID: user.ID, Roles: RolesOf(rights), IsAdmin: isAdmin}
}

func (s *Service) isOnTeam(user *ent.User) bool { return user.SiteRoles != 0 || s.isAdmin(user.Phone) }

// maxTeam bounds a list that is not paged.
const maxTeam = 500

var hasRoles = predicate.User(func(s *entsql.Selector) { s.Where(entsql.ExprP("site_roles <> 0")) })

// Team lists those with a role, and the admins who have signed in, oldest account first.
func (s *Service) Team(ctx context.Context, by actor.Actor) ([]*Member, error) {
	if err := by.Require(actor.LeadTeam); err != nil {
		return nil, err
	}
	users, err := s.db.Ent().User.Query().
		Where(entuser.Or(hasRoles, store.In(entuser.FieldPhone, s.settings.AdminPhones))).Order(entuser.ByID()).All(ctx)
	return slice.Map(users, s.memberOf), err
}

// SetRoles replaces a user's roles.
func (s *Service) SetRoles(ctx context.Context, by actor.Actor, userID int64, wanted []Role) (*Member, error) {
	if err := by.Require(actor.LeadTeam); err != nil {
		return nil, err
	}
	bits := 0
	for i, role := range roles {
		if slices.Contains(wanted, role.name) {
			bits |= 1 << i
		}
	}
	return outbox.Result(ctx, s.writer, func(ctx context.Context, tx *outbox.Tx) (*Member, error) {
		user, err := lockOne(ctx, tx, userID, "userId")
		if err != nil {
			return nil, err
		}
		others, err := tx.Ent().User.Query().Where(hasRoles, entuser.IDNEQ(userID)).Count(ctx)
		if err != nil {
			return nil, err
		}
		if bits != 0 && others >= maxTeam {
			return nil, fault.Refuse(fault.LimitReached, "userId", "at most %d people may have roles", maxTeam)
		}
		if user, err = user.Update().SetSiteRoles(bits).Save(ctx); err != nil {
			return nil, err
		}
		if err := s.refreshSessions(ctx, tx, userID); err != nil {
			return nil, err
		}
		member := s.memberOf(user)
		given := cmp.Or(strings.Join(slice.Map(member.Roles, func(r Role) string { return string(r) }), ", "), "No roles")
		return member, acts.Record(ctx, tx, by, acts.Act{Action: acts.RolesSet, Kind: ident.User, ID: userID, PersonID: userID, Reason: &given})
	})
}

// RequireImpartial keeps all but admins from using a role on themselves or on a member of the team.
func (s *Service) RequireImpartial(ctx context.Context, from store.Querier, by actor.Actor, personID int64) error {
	if by.Can(actor.LeadTeam) || personID == 0 {
		return nil
	}
	person, err := store.Found(from.Ent().User.Get(ctx, personID))
	if person != nil && (person.ID == by.UserID || s.isOnTeam(person)) {
		return fault.New(fault.Forbidden, "this concerns you or another member of the team, so it is left to an admin")
	}
	return err
}

// RightsOf returns the actor that a user, whose row was read from SQL, would be now.
func (s *Service) RightsOf(user *ent.User) actor.Actor { return s.actorOf(0, sessionOf(user)) }

// IssueToken starts a session for `tandian token`, and puts that on the record.
func (s *Service) IssueToken(ctx context.Context, phone string) (string, error) {
	token, user, err := s.StartSession(ctx, phone)
	if err != nil {
		return "", err
	}
	return token, s.record(ctx, user, acts.Act{Action: acts.TokenIssued, Kind: ident.User, ID: user.UserID, PersonID: user.UserID})
}

func (s *Service) record(ctx context.Context, by actor.Actor, done ...acts.Act) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return acts.Record(ctx, tx, by, done...) })
}
