// Package voucher is what shops offer: vouchers, their terms and stock, and the deals page. Packages order and sale sell them.
package voucher

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/staff"
)

// Service is the feature.
type Service struct {
	// BackInStock is recorded when an open flash sale that was sold out, or off sale, can be bought again.
	BackInStock *event.Kind[Event]
	// TermsChanged is recorded when anything but an order changes whether a voucher can be bought.
	TermsChanged *event.Kind[Event]
	// Moved is recorded when all of a merged shop's vouchers, which are locked, have gone to its heir.
	Moved *event.Kind[Move]
	// Removed is recorded when a moderator takes a voucher down.
	Removed *event.Kind[Removal]

	// CheckPrice, if set, refuses a price that cannot be charged. It is set before the server starts.
	CheckPrice func(path string, price int) error

	db     *store.DB
	writer *outbox.Writer
	shops  *shop.Service
	staff  *staff.Service
	words  *blockedwords.List

	vouchers    *cache.Cache[ent.Voucher]
	sellers     *cache.Single[sellers]
	onSale, all *page.Table
}

// Event names the voucher that something happened to.
type Event struct {
	VoucherID int64
	// By is the user who brought the stock back, if one is known.
	By int64
}

// New returns the feature.
func New(on feature.Platform, shops *shop.Service, staff *staff.Service, words *blockedwords.List) *Service {
	s := &Service{
		BackInStock: event.NewKind[Event](on.Events), TermsChanged: event.NewKind[Event](on.Events),
		Moved: event.NewKind[Move](on.Events), Removed: event.NewKind[Removal](on.Events),
		db: on.DB, writer: on.Writer, shops: shops, staff: staff, words: words,
	}
	s.vouchers = cache.New(on.Caches, cache.Spec[ent.Voucher]{Name: "voucher", Load: s.Fresh})
	s.sellers = cache.NewSingle(on.Caches, cache.SingleSpec[sellers]{Name: "sellers", SkipAudit: true, Load: s.loadSellers})
	s.TermsChanged.Inline(s.dropSellers)
	byShop := page.Spec{Table: "vouchers", Owner: "shop_id", Key: "id", ID: "id"}
	s.all = page.NewTable(on.DB, byShop)
	byShop.Where = offered + " AND NOT (SELECT closed FROM shops WHERE shops.id = shop_id)"
	s.onSale = page.NewTable(on.DB, byShop)
	shops.Closed.Inline(s.followClosings)
	return s
}

// Hooks move a merged shop's vouchers.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{Shops: []feature.ShopColumn{{Name: "vouchers.shop_id", Move: s.move}}}
}

// Fresh reads vouchers from SQL, past the cache.
func (s *Service) Fresh(ctx context.Context, ids []int64) (map[int64]*ent.Voucher, error) {
	rows, err := s.db.Ent().Voucher.Query().Where(store.In(entvoucher.FieldID, ids)).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading vouchers: %w", err)
	}
	return lo.KeyBy(rows, func(row *ent.Voucher) int64 { return row.ID }), nil
}

// Read returns a voucher or nil for each ID. Everyone may see every voucher.
func (s *Service) Read(ctx context.Context, _ actor.Actor, ids []int64) ([]*ent.Voucher, error) {
	return s.vouchers.GetMany(ctx, ids)
}

// Get returns one voucher, or nil.
func (s *Service) Get(ctx context.Context, id int64) (*ent.Voucher, error) {
	return page.Loader[ent.Voucher](s.Read).One(ctx, actor.Actor{}, id)
}

// Invalidate is for a transaction that changes these vouchers' rows.
func (s *Service) Invalidate(tx *outbox.Tx, ids ...int64) { tx.Drop(s.vouchers.Keys(ids)...) }

// IsFlash reports whether a voucher is a flash sale.
func IsFlash(row *ent.Voucher) bool { return row.BeginsAt != nil }

// LimitPerUser returns the most live orders that one person may have, or nil for any number.
func LimitPerUser(row *ent.Voucher) *int {
	if row.LimitPerUser == nil && (row.Price == 0 || IsFlash(row)) {
		return new(1)
	}
	return row.LimitPerUser
}

// IsOnSale reports whether a voucher of a shop is sold now or later.
func IsOnSale(row *ent.Voucher, seller *ent.Shop) bool {
	now, offer := time.Now(), Locked{Voucher: row, shopClosed: seller.Closed}
	return offer.IsSelling(now) && (!IsFlash(row) || now.Before(*row.EndsAt))
}

var (
	onSaleCursors = page.NewKind(9)
	allCursors    = page.NewKind(30)
)

// offered is the SQL condition of a voucher that is on sale now or later, if its shop is open.
const offered = "NOT withdrawn AND (ends_at IS NULL OR ends_at > now()) AND (valid_until IS NULL OR valid_until > now())"

// OnSale returns a page of each shop's vouchers that are on sale now or later, newest first.
func (s *Service) OnSale(ctx context.Context, by actor.Actor, shopIDs []int64, request page.Request,
) ([]page.Page[ent.Voucher], error) {
	list := page.List[ent.Voucher]{Kind: onSaleCursors, Select: s.onSale.Select, Load: s.Read}
	return list.Pages(ctx, by, shopIDs, request)
}

// All is OnSale with those that have ended or are off sale. A page is empty unless the actor manages its shop.
func (s *Service) All(ctx context.Context, by actor.Actor, shopIDs []int64, request page.Request,
) ([]page.Page[ent.Voucher], error) {
	manages, err := s.staff.Holds(ctx, by, staff.Manager, actor.RunShops)
	if err != nil {
		return nil, err
	}
	owners := slice.Map(shopIDs, func(id int64) int64 { return lo.Ternary(manages(id), id, 0) })
	return page.List[ent.Voucher]{Kind: allCursors, Select: s.all.Select, Load: s.Read}.Pages(ctx, by, owners, request)
}
