package page

import (
	"context"

	"github.com/tandian/tandian/internal/platform/slice"
)

// ByID is the Selector of a whole list whose only order is that of its IDs. ids returns those past one, which is nil at
// the beginning.
func ByID(ids func(ctx context.Context, past *int64, limit int) ([]int64, error)) Selector {
	return Whole(func(ctx context.Context, after *Place, limit int) ([]Place, error) {
		var past *int64
		if after != nil {
			past = &after.ID
		}
		found, err := ids(ctx, past, limit)
		return slice.Map(found, func(id int64) Place { return Place{ID: id} }), err
	})
}
