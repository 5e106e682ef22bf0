package shop

import (
	"context"
	"math"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
)

var closedCursors = page.NewKind(53)

// ListClosed returns a page of the shops that could be reopened, last changed first.
func (s *Service) ListClosed(ctx context.Context, by actor.Actor, request page.Request) (page.Page[ent.Shop], error) {
	if err := by.Require(actor.EditCatalog); err != nil {
		return page.Page[ent.Shop]{}, err
	}
	next := func(ctx context.Context, after *page.Place, limit int) ([]page.Place, error) {
		below := lo.FromPtrOr(after, page.Place{Key: math.MaxInt64})
		return store.Select[page.Place](ctx, s.db, `
			SELECT revision AS key, id FROM shops WHERE closed AND merged_into_id = 0 AND (revision, id) < ($1, $2)
			ORDER BY revision DESC, id DESC LIMIT $3`, below.Key, below.ID, limit)
	}
	return page.List[ent.Shop]{Kind: closedCursors, Select: page.Whole(next), Load: s.Read}.Page(ctx, by, 0, request)
}
