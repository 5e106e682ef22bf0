// Package shop is shops and their types, search, and the totals on a shop.
package shop

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const warmShops = 500

// Service is the feature.
type Service struct {
	// Shops reads shops by ID.
	Shops *cache.Cache[ent.Shop]

	db       *store.DB
	writer   *outbox.Writer
	redis    *kv.Client
	typeList *cache.Single[[]*ent.ShopType]
	// typesByID needs no expiry, because a type never changes.
	typesByID sync.Map
	mapping   atomic.Bool
}

// New returns the feature.
func New(db *store.DB, writer *outbox.Writer, redis *kv.Client, caches *cache.Group) *Service {
	s := &Service{db: db, writer: writer, redis: redis}
	s.Shops = cache.New(caches, cache.Spec[ent.Shop]{Name: "shop", Load: s.load})
	s.typeList = cache.NewSingle(caches, cache.SingleSpec[[]*ent.ShopType]{Name: "types", Load: s.loadTypes})
	return s
}

func (s *Service) load(ctx context.Context, ids []int64) (map[int64]*ent.Shop, error) {
	rows, err := s.db.Ent().Shop.Query().Where(store.In(entshop.FieldID, ids)).Select(shownColumns...).All(ctx)
	return lo.KeyBy(rows, func(row *ent.Shop) int64 { return row.ID }), err
}

var shownColumns = []string{
	entshop.FieldName, entshop.FieldTypeID, entshop.FieldImageUrls, entshop.FieldArea, entshop.FieldAddress,
	entshop.FieldLatitude, entshop.FieldLongitude, entshop.FieldAveragePrice, entshop.FieldOpenHours,
	entshop.FieldRatingCount, entshop.FieldRatingTenths, entshop.FieldSoldCount,
}

// Read returns a shop or nil for each ID. Admins, who change shops, get them
// from SQL, so that they see a change even before its invalidation has landed.
func (s *Service) Read(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Shop, error) {
	if by.Admin {
		return s.Shops.Fresh(ctx, ids)
	}
	return s.Shops.GetMany(ctx, ids)
}

// Warm caches the most rated shops, so that a start does not send their first
// readers to SQL.
func (s *Service) Warm(ctx context.Context) error {
	ids, err := store.Select[int64](ctx, s.db, `SELECT id FROM shops ORDER BY rating_count DESC, id DESC LIMIT $1`, warmShops)
	if err == nil {
		_, err = s.Shops.GetMany(ctx, ids)
	}
	return err
}
