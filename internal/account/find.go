package account

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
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

// ByPhone is for admins. It returns nil if the phone has no account.
func (s *Service) ByPhone(ctx context.Context, by actor.Actor, typed string) (*ent.User, error) {
	if err := by.Require(actor.FindPeople); err != nil {
		return nil, err
	}
	id, err := s.IDByPhone(ctx, typed)
	if err != nil {
		return nil, err
	}
	return page.Loader[ent.User](s.Profiles).One(ctx, by, id)
}
