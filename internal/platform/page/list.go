package page

import (
	"context"
	"slices"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/slice"
)

// maxScan bounds the places that one step of a refill selects, for all owners together.
const maxScan = 5000

// Loader returns a row for each ID, or nil where the row is gone or the viewer
// may not see it.
type Loader[T any] func(ctx context.Context, by actor.Actor, ids []int64) ([]*T, error)

// One loads a single row. Row 0, which a false ID decodes to, costs nothing.
func (load Loader[T]) One(ctx context.Context, by actor.Actor, id int64) (*T, error) {
	if id == 0 {
		return nil, nil
	}
	rows, err := load(ctx, by, []int64{id})
	if err != nil {
		return nil, err
	}
	return rows[0], nil
}

// Start says where to read one owner's list from: after a place, or from its
// beginning if After is nil.
type Start struct {
	Owner int64
	After *Place
}

// Selector returns the next places from each start, in order. It returns fewer
// than limit only where the list ends.
type Selector func(ctx context.Context, starts []Start, limit int) ([][]Place, error)

// Whole is the Selector of a list that has no owners.
func Whole(next func(ctx context.Context, after *Place, limit int) ([]Place, error)) Selector {
	return func(ctx context.Context, starts []Start, limit int) ([][]Place, error) {
		places, err := next(ctx, starts[0].After, limit)
		return [][]Place{places}, err
	}
}

// Filter knows which people are hidden from a viewer.
type Filter interface {
	Hidden(ctx context.Context, by actor.Actor) (func(person int64) bool, error)
}

// List describes lists that each belong to one owner, such as a blog's comments.
type List[T any] struct {
	Kind   Kind
	Select Selector
	Load   Loader[T]
	// Filter is optional. It lets a refill pass over a long run of a hidden
	// person's items without loading them.
	Filter Filter
}

// Page returns the requested page of one owner's list, or of a Whole list.
func (l List[T]) Page(ctx context.Context, by actor.Actor, owner int64, request Request) (Page[T], error) {
	pages, err := l.Pages(ctx, by, []int64{owner}, request)
	if err != nil {
		return Page[T]{}, err
	}
	return pages[0], nil
}

// Pages returns the requested page of each owner's list, as the viewer sees it.
// A page is full unless it is the last, and the round trips do not depend on the
// number of owners.
func (l List[T]) Pages(ctx context.Context, by actor.Actor, owners []int64, request Request) ([]Page[T], error) {
	window, err := request.Window(l.Kind)
	if err != nil {
		return nil, err
	}
	wanted := window.Size + 1 // the extra item shows whether there is a next page
	scanOf := make(map[int64]*scan[T], len(owners))
	var unfinished []*scan[T]
	for _, owner := range owners {
		if scanOf[owner] == nil {
			scanOf[owner] = &scan[T]{Start: Start{owner, window.After}, missing: wanted}
			unfinished = append(unfinished, scanOf[owner])
		}
	}
	for round := 0; len(unfinished) > 0; round++ {
		if err := l.advance(ctx, by, unfinished, wanted, round); err != nil {
			return nil, err
		}
		unfinished = slices.DeleteFunc(unfinished, (*scan[T]).isFinished)
	}
	return slice.Map(owners, func(owner int64) Page[T] { return scanOf[owner].page(l.Kind, window) }), nil
}

// advance takes every scan one step further. The first round assumes that nothing
// is hidden. Each later one looks further ahead, and loads more spare rows.
func (l List[T]) advance(ctx context.Context, by actor.Actor, scans []*scan[T], wanted, round int) error {
	growth := 1 << (2 * min(round, 6))
	limit := max(wanted, min(wanted*growth, maxScan/len(scans)))
	spare := min(growth-1, MaxSize/len(scans))
	selected, err := l.Select(ctx, slice.Map(scans, func(s *scan[T]) Start { return s.Start }), limit)
	if err != nil {
		return err
	}
	hidden := func(int64) bool { return false }
	if round > 0 && l.Filter != nil {
		if hidden, err = l.Filter.Hidden(ctx, by); err != nil {
			return err
		}
	}
	candidates := make([][]Place, len(scans))
	for i, s := range scans {
		candidates[i] = s.pick(selected[i], len(selected[i]) < limit, spare, hidden)
	}
	ids := IDs(slices.Concat(candidates...))
	if len(ids) == 0 {
		return nil
	}
	rows, err := l.Load(ctx, by, ids)
	if err != nil {
		return err
	}
	for i, s := range scans {
		s.keep(candidates[i], rows[:len(candidates[i])])
		rows = rows[len(candidates[i]):]
	}
	return nil
}
