package visibility

import (
	"context"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
)

// Users loads users for a list: nil for one who is hidden from the viewer.
func (s *Service) Users(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.User, error) {
	named := func(ctx context.Context, ids []int64) ([]*ent.User, error) { return s.accounts.Named(ctx, by, ids) }
	return Filtered(s, named, func(user *ent.User) int64 { return user.ID })(ctx, by, ids)
}

// OfPeople wraps the selector of lists that belong to people. The list of someone who is hidden from the viewer is
// empty, or it would give away what their blogs' likers and others' followers leave out.
func (s *Service) OfPeople(by actor.Actor, selector page.Selector) page.Selector {
	return func(ctx context.Context, starts []page.Start, limit int) ([][]page.Place, error) {
		hidden, err := s.Hidden(ctx, by)
		if err != nil {
			return nil, err
		}
		places, err := selector(ctx, starts, limit)
		for i := range places {
			if hidden(starts[i].Owner) {
				places[i] = nil
			}
		}
		return places, err
	}
}

// EjectedSQL is an SQL condition: the user whose ID an expression gives is suspended or deleted.
func EjectedSQL(person string) string {
	return `(SELECT count(*) FROM users WHERE id = ` + person + ` AND (deleted_at IS NOT NULL OR suspended_until > now())) > 0`
}

// HiddenSQL is Hidden as an SQL condition, of two expressions that give users' IDs.
func HiddenSQL(person, viewer string, permissions actor.Permission) string {
	blocks := func(blocker, blocked string) string {
		return `(SELECT count(*) FROM blocks WHERE blocker_id = ` + blocker + ` AND blocked_id = ` + blocked + `) > 0`
	}
	others := EjectedSQL(person) + ` OR ` + blocks(person, viewer)
	if permissions&actor.Moderate != 0 {
		others = `(SELECT count(*) FROM users WHERE id = ` + person + ` AND deleted_at IS NOT NULL) > 0`
	}
	return `(` + person + ` <> ` + viewer + ` AND (` + blocks(viewer, person) + ` OR ` + others + `))`
}
