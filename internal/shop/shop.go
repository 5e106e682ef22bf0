// Package shop is shops and their types, the totals on a shop, and the shops that people save.
package shop

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/geo"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/staff"
)

const warmShops = 500

// Service is the feature.
type Service struct {
	// Closed is recorded when a shop closes or reopens, with its row locked and already changed.
	Closed *event.Kind[Closing]

	db     *store.DB
	writer *outbox.Writer
	staff  *staff.Service
	words  *blockedwords.List
	images *media.Column
	icons  *media.Column

	shops *cache.Cache[ent.Shop]
	types *cache.Single[typeList]
	saved *page.Table

	merges  *event.Kind[merge]
	columns []feature.ShopColumn
}

// Closing says that a shop has closed for good or, if Closed is false, that this was undone.
type Closing struct {
	ShopID int64
	Closed bool
}

// New returns the feature.
func New(on feature.Platform, staff *staff.Service, media *media.Service, words *blockedwords.List) *Service {
	s := &Service{Closed: event.NewKind[Closing](on.Events), db: on.DB, writer: on.Writer, staff: staff, words: words}
	s.merges = event.NewKind[merge](on.Events)
	s.merges.OneByOne(event.Options{Name: "merge shops"}, func(ctx context.Context, e event.Occurrence[merge]) error {
		return s.carryOver(ctx, e.Item.ShopID)
	})
	s.declareImages(media)
	s.shops = cache.New(on.Caches, cache.Spec[ent.Shop]{Name: "shop", Load: s.load})
	s.types = cache.NewSingle(on.Caches, cache.SingleSpec[typeList]{Name: "types", SkipAudit: true, Load: s.loadTypes})
	s.saved = page.NewTable(on.DB, page.Spec{Table: "saved_shops", Owner: "user_id", Key: "saved_at", ID: "shop_id"})
	return s
}

// Hooks warm the cache, empty a deleted account's list of saved shops, and move a merged shop's saves and sources.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Start: s.warm,
		People: []feature.PersonColumn{feature.Deleted(s.db, "saved_shops.user_id").
			Exported(feature.Export{File: "saved-shops", Fields: "shop_id AS shop, saved_at", Order: "saved_at, shop_id"})},
		Shops: []feature.ShopColumn{
			{Name: "shops.merged_into_id", MovedBy: "Merge, when it begins."},
			{Name: "saved_shops.shop_id", Move: moveSaves},
			feature.Moved("shop_sources.shop_id"),
		},
	}
}

// LocationOf returns where a shop is.
func LocationOf(row *ent.Shop) geo.Location {
	return geo.Location{Latitude: row.Latitude, Longitude: row.Longitude}
}

// Lock is a staff.LockShop.
func Lock(ctx context.Context, tx *outbox.Tx, id int64) (bool, error) {
	ids, err := tx.Ent().Shop.Query().Where(entshop.ID(id), entshop.MergedIntoID(0), store.Locked).IDs(ctx)
	return len(ids) > 0, err
}

var shownColumns = []string{
	entshop.FieldName, entshop.FieldTypeID, entshop.FieldImageUrls, entshop.FieldArea, entshop.FieldAddress,
	entshop.FieldLatitude, entshop.FieldLongitude, entshop.FieldAveragePrice, entshop.FieldOpenHours,
	entshop.FieldPhone, entshop.FieldWebsite, entshop.FieldTags, entshop.FieldClosed, entshop.FieldMergedIntoID,
	entshop.FieldRatingCount, entshop.FieldRatingTenths, entshop.FieldSoldCount,
	entshop.FieldVotesOf1, entshop.FieldVotesOf2, entshop.FieldVotesOf3, entshop.FieldVotesOf4, entshop.FieldVotesOf5,
}

func (s *Service) load(ctx context.Context, ids []int64) (map[int64]*ent.Shop, error) {
	rows, err := s.db.Ent().Shop.Query().Where(store.In(entshop.FieldID, ids)).Select(shownColumns...).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading shops: %w", err)
	}
	return lo.KeyBy(rows, func(row *ent.Shop) int64 { return row.ID }), nil
}

// Read returns a shop or nil for each ID. Those who edit the catalogue get them
// from SQL, so that they see a change even before its invalidation has landed.
func (s *Service) Read(ctx context.Context, by actor.Actor, ids []int64) ([]*ent.Shop, error) {
	if by.Can(actor.EditCatalog) {
		return s.shops.Fresh(ctx, ids)
	}
	return s.shops.GetMany(ctx, ids)
}

// Current returns a shop or, if that was merged, the one that took its place. It blames the argument at path if there is none.
func (s *Service) Current(ctx context.Context, id int64, path string) (*ent.Shop, error) {
	row, err := page.Loader[ent.Shop](s.Read).One(ctx, actor.Actor{}, id)
	switch {
	case err != nil:
		return nil, err
	case row == nil:
		return nil, fault.Missing(path, "shop")
	case row.MergedIntoID != 0:
		return s.Current(ctx, row.MergedIntoID, path)
	}
	return row, nil
}

// warm caches the most rated shops, so that a start does not send their first readers to SQL.
func (s *Service) warm(ctx context.Context) error {
	mostRated := s.db.Ent().Shop.Query().Order(ent.Desc(entshop.FieldRatingCount, entshop.FieldID))
	ids, err := mostRated.Limit(warmShops).IDs(ctx)
	if err != nil {
		return fmt.Errorf("finding the most rated shops: %w", err)
	}
	_, err = s.shops.GetMany(ctx, ids)
	return err
}
