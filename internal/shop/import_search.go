package shop

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entsource "github.com/tandian/tandian/ent/shopsource"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// The statements here are planned afresh, since the tables may have been empty when an import began.

// Sources returns, by key, the rows that earlier imports stored, each with its shop.
func (s *Service) Sources(ctx context.Context, keys []string) (map[string]*ent.ShopSource, error) {
	rows, err := s.db.Ent().ShopSource.Query().Where(store.In(entsource.FieldKey, keys)).WithShop().All(store.Unprepared(ctx))
	if err != nil {
		return nil, fmt.Errorf("looking up imported shops: %w", err)
	}
	return lo.KeyBy(rows, func(row *ent.ShopSource) string { return row.Key }), nil
}

// NewestID returns the highest ID of any shop, or 0.
func (s *Service) NewestID(ctx context.Context) (int64, error) {
	id, err := store.SelectOne[int64](ctx, s.db, `SELECT coalesce(max(id), 0) FROM shops`)
	if err != nil {
		return 0, fmt.Errorf("finding the newest shop: %w", err)
	}
	return id, nil
}

// TwinMeters is how far apart two lists may put one shop.
const TwinMeters = 25

// Neighbours holds stored shops, oldest first, by their own folded names and those that files give them.
type Neighbours map[string][]*ent.Shop

// Twin returns the nearest shop of that name within TwinMeters of one of the points, or nil.
func (n Neighbours) Twin(name string, points ...geo.Location) *ent.Shop {
	var twin *ent.Shop
	nearest := math.Inf(1)
	for _, row := range n[fold.Text(name)] {
		for _, point := range points {
			if meters := LocationOf(row).MetersTo(point); meters <= TwinMeters && meters < nearest {
				twin, nearest = row, meters
			}
		}
	}
	return twin
}

// Neighbours returns the shops up to an ID that may be the twin of one at any of the points.
func (s *Service) Neighbours(ctx context.Context, points []geo.Location, newestID int64) (Neighbours, error) {
	if len(points) == 0 || newestID == 0 {
		return nil, nil
	}
	ctx = store.Unprepared(ctx)
	rows, err := Around(ctx, s.db, points, TwinMeters)
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(row *ent.Shop) bool { return row.ID > newestID })
	ids := slice.Map(rows, func(row *ent.Shop) int64 { return row.ID })
	sources, err := s.db.Ent().ShopSource.Query().Where(store.In(entsource.FieldShopID, ids)).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading what files call the shops nearby: %w", err)
	}
	names := lo.GroupByMap(sources, func(source *ent.ShopSource) (int64, string) { return source.ShopID, source.Said[FieldName] })
	neighbours := Neighbours{}
	for _, row := range rows {
		for _, name := range append(names[row.ID], row.Name) {
			folded := fold.Text(name)
			neighbours[folded] = append(neighbours[folded], row)
		}
	}
	return neighbours, nil
}
