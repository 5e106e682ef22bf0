package visibility

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
)

// HiddenPeople lists everyone for whom Hidden is true, for a statement that filters or counts in SQL.
func (s *Service) HiddenPeople(ctx context.Context, by actor.Actor) ([]int64, error) {
	ctx = s.prefetch(ctx, by)
	hidden, err := s.Hidden(ctx, by)
	if err != nil {
		return nil, err
	}
	ejected, err := s.ejected.Get(ctx)
	if err != nil {
		return nil, err
	}
	mine, err := s.blocksOf(ctx, by)
	if err != nil {
		return nil, err
	}
	candidates := slices.Concat(lo.Keys(*ejected), mine.Blocking, mine.BlockedBy)
	return slices.DeleteFunc(candidates, func(person int64) bool { return !hidden(person) }), nil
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

// HiddenSQL is Hidden as an SQL condition, for a viewer who is no admin.
func HiddenSQL(person, viewer string) string {
	return `(` + EjectedSQL(person) + `
		OR (SELECT count(*) FROM blocks WHERE blocker_id = ` + person + ` AND blocked_id = ` + viewer + `) > 0
		OR (SELECT count(*) FROM blocks WHERE blocker_id = ` + viewer + ` AND blocked_id = ` + person + `) > 0)`
}
