package search

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/fold"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/search/index"
	"github.com/tandian/tandian/internal/shop"
)

// millionths is how many units of a rating in the index make one star.
const millionths = 1_000_000

var indexedColumns = []string{
	entshop.FieldName, entshop.FieldTypeID, entshop.FieldLatitude, entshop.FieldLongitude, entshop.FieldAveragePrice,
	entshop.FieldRatingRank, entshop.FieldRatingCount, entshop.FieldRatingTenths,
	entshop.FieldArea, entshop.FieldAddress, entshop.FieldTags, entshop.FieldOpenHours, entshop.FieldClosed, entshop.FieldRevision,
}

func readShops(ctx context.Context, query *ent.ShopQuery) ([]*ent.Shop, error) {
	rows, err := query.Select(indexedColumns...).All(store.Unprepared(ctx))
	if err != nil {
		return nil, fmt.Errorf("reading shops to index: %w", err)
	}
	return rows, nil
}

func indexedShop(row *ent.Shop) index.Shop {
	indexed := index.Shop{
		ID: row.ID, TypeID: row.TypeID, Location: shop.LocationOf(row), Price: index.UnknownPrice,
		Rating: int32(row.RatingRank), RatingCount: int32(min(row.RatingCount, math.MaxInt32)),
		Recommendation: recommendation(row), FoldedName: fold.Text(row.Name), FoldedAddress: fold.Text(lo.FromPtr(row.Address)),
		Area: lo.FromPtr(row.Area),
		Tags: strings.Join(row.Tags, "\x00"), OpenHours: lo.FromPtr(row.OpenHours), Closed: row.Closed,
	}
	if row.AveragePrice != nil {
		indexed.Price = int64(*row.AveragePrice)
	}
	return indexed
}

// recommendation is a shop's mean rating if it also had a few middling votes, which matter less the more real ones
// it has. They are constants, so that one shop's votes never move another shop past a cursor.
func recommendation(row *ent.Shop) int32 {
	const extraVotes, extraTenths = 5, 35
	tenths := int64(row.RatingTenths + extraVotes*extraTenths)
	return int32(tenths * (millionths / 10) / int64(row.RatingCount+extraVotes))
}

func (s *Service) indexTypes(ctx context.Context) error {
	types, err := s.db.Ent().ShopType.Query().All(ctx)
	if err != nil {
		return fmt.Errorf("reading shop types to index: %w", err)
	}
	s.index.SetTypes(lo.Associate(types, func(row *ent.ShopType) (int64, string) { return row.ID, row.Name }))
	return nil
}
