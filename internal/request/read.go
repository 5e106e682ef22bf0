package request

import (
	"context"
	"encoding/json"
	"math"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshoprequest "github.com/tandian/tandian/ent/shoprequest"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

var (
	queueCursors = page.NewKind(43)
	ownCursors   = page.NewKind(44)
)

// Read returns a request for each ID, or nil unless the viewer wrote it or may judge it.
func (s *Service) Read(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.ShopRequest, error) {
	query := s.db.Ent().ShopRequest.Query().Where(store.In(entshoprequest.FieldID, ids))
	if !by.Can(actor.EditCatalog) {
		query.Where(entshoprequest.AuthorID(by.UserID))
	}
	rows, err := query.All(ctx)
	return slice.InOrder(ids, rows, func(row *ent.ShopRequest) int64 { return row.ID }), err
}

// List returns a page of the requests in a status, oldest first.
func (s *Service) List(ctx context.Context, by actor.Actor, status Status, request page.Request) (page.Page[ent.ShopRequest], error) {
	if err := by.Require(actor.EditCatalog); err != nil {
		return page.Page[ent.ShopRequest]{}, err
	}
	oldest := page.ByID(func(ctx context.Context, past *int64, limit int) ([]int64, error) {
		return s.db.Ent().ShopRequest.Query().Where(entshoprequest.Status(string(status)), entshoprequest.IDGT(lo.FromPtr(past))).
			Order(entshoprequest.ByID()).Limit(limit).IDs(ctx)
	})
	return page.List[ent.ShopRequest]{Kind: queueCursors, Select: oldest, Load: s.Read}.Page(ctx, by, 0, request)
}

// Own returns a page of the actor's requests, newest first.
func (s *Service) Own(ctx context.Context, by actor.Actor, request page.Request) (page.Page[ent.ShopRequest], error) {
	newest := page.ByID(func(ctx context.Context, past *int64, limit int) ([]int64, error) {
		return s.db.Ent().ShopRequest.Query().Where(entshoprequest.AuthorID(by.UserID), entshoprequest.IDLT(lo.FromPtrOr(past, math.MaxInt64))).
			Order(ent.Desc(entshoprequest.FieldID)).Limit(limit).IDs(ctx)
	})
	return page.List[ent.ShopRequest]{Kind: ownCursors, Select: newest, Load: s.Read}.Page(ctx, by, 0, request)
}

// Changes spells what each request asks for: beside its shop as that is now or, once resolved, as it was then.
func (s *Service) Changes(ctx context.Context, by actor.Actor, rows []*ent.ShopRequest) ([][]*shop.Difference, error) {
	shops, err := s.Shops.Read(ctx, by, slice.Map(rows, func(row *ent.ShopRequest) int64 { return row.ShopID }))
	if err != nil {
		return nil, err
	}
	return lo.MapErr(rows, func(row *ent.ShopRequest, i int) (changes []*shop.Difference, err error) {
		if Status(row.Status) != Open {
			err = json.Unmarshal([]byte(row.Judged), &changes)
			return changes, err
		}
		wanted, err := wantedBy(row)
		if err != nil {
			return nil, err
		}
		return s.Shops.Differences(ctx, wanted, shops[i])
	})
}
