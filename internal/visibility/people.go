package visibility

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/actor"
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
