package account

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

func (s *Service) loadUsers(ctx context.Context, ids []int64) (map[int64]*ent.User, error) {
	rows, err := s.db.Ent().User.Query().Where(store.In(entuser.FieldID, ids)).All(ctx)
	return lo.KeyBy(rows, idOf), err
}

func idOf(user *ent.User) int64 { return user.ID }

// Profiles loads users who are asked for by ID: nil for a deleted account. A
// profile stays through a block, so that one can unblock.
func (s *Service) Profiles(ctx context.Context, _ actor.Actor, ids []int64) ([]*ent.User, error) {
	rows, err := s.users.GetMany(ctx, ids)
	for i, row := range rows {
		if row != nil && row.DeletedAt != nil {
			rows[i] = nil
		}
	}
	return rows, err
}

// Named loads the users that a row which the viewer may see must name, such as a
// blog's author or an order's buyer. It hides nobody.
func (s *Service) Named(ctx context.Context, _ actor.Actor, ids []int64) ([]*ent.User, error) {
	return s.users.GetMany(ctx, ids)
}

// Invalidate is for a transaction that changes these users' rows.
func (s *Service) Invalidate(tx *outbox.Tx, ids ...int64) { tx.Drop(s.users.Keys(ids)...) }

// Lock locks users in ID order, and returns those whose accounts are not deleted.
func Lock(ctx context.Context, tx *outbox.Tx, ids ...int64) (map[int64]*ent.User, error) {
	rows, err := tx.Ent().User.Query().Where(store.In(entuser.FieldID, ids), store.Locked).All(ctx)
	return lo.KeyBy(slices.DeleteFunc(rows, func(row *ent.User) bool { return row.DeletedAt != nil }), idOf), err
}

// lockOne locks an account that is not deleted, or else blames the argument at path.
func lockOne(ctx context.Context, tx *outbox.Tx, id int64, path string) (*ent.User, error) {
	users, err := Lock(ctx, tx, id)
	if err == nil && users[id] == nil {
		return nil, fault.Missing(path, "user")
	}
	return users[id], err
}
