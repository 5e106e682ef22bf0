package account

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// IDByPhone returns the account of a phone, however it was typed, or 0. The caller decides who may know.
func (s *Service) IDByPhone(ctx context.Context, typed string) (int64, error) {
	phone, err := ParsePhone(typed, s.settings.Region)
	if err != nil {
		return 0, err
	}
	ids, err := s.db.Ent().User.Query().Where(entuser.Phone(phone)).IDs(ctx)
	if err != nil {
		return 0, fmt.Errorf("finding an account by its phone: %w", err)
	}
	return lo.FirstOrEmpty(ids), nil
}

// Find is IDByPhone for someone on the team, whose finding of a person goes on the record.
func (s *Service) Find(ctx context.Context, by actor.Actor, typed string) (int64, error) {
	id, err := s.IDByPhone(ctx, typed)
	if err != nil || id == 0 || id == by.UserID {
		return id, err
	}
	return id, s.record(ctx, by, acts.Act{Action: acts.PersonFound, Kind: ident.User, ID: id, PersonID: id})
}

// ByPhone returns nil if the phone has no account.
func (s *Service) ByPhone(ctx context.Context, by actor.Actor, typed string) (*ent.User, error) {
	if err := by.Require(actor.FindPeople); err != nil {
		return nil, err
	}
	id, err := s.Find(ctx, by, typed)
	if err != nil {
		return nil, err
	}
	return page.Loader[ent.User](s.Profiles).One(ctx, by, id)
}

// Phones returns each user's phone, or nil if the actor may not see it. Each sight goes on the record.
func (s *Service) Phones(ctx context.Context, by actor.Actor, ids []int64) ([]*string, error) {
	if !by.Can(actor.FindPeople) {
		return make([]*string, len(ids)), nil
	}
	users, err := s.db.Ent().User.Query().Where(store.In(entuser.FieldID, ids), entuser.DeletedAtIsNil()).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading phones: %w", err)
	}
	phones := map[int64]*string{}
	var seen []acts.Act
	for _, user := range users {
		if user.ID == by.UserID {
			phones[user.ID] = &user.Phone
		} else if by.Can(actor.LeadTeam) || !s.isOnTeam(user) {
			phones[user.ID] = &user.Phone
			seen = append(seen, acts.Act{Action: acts.PhoneViewed, Kind: ident.User, ID: user.ID, PersonID: user.ID})
		}
	}
	return slice.Map(ids, func(id int64) *string { return phones[id] }), s.record(ctx, by, seen...)
}
