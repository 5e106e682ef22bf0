// Package voucher is vouchers, flash sales and orders. Redis admits buyers to a
// sale quickly; SQL decides who has an order.
package voucher

import (
	"cmp"
	"context"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"github.com/samber/lo"
	"golang.org/x/sync/singleflight"

	"github.com/tandian/tandian/ent"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
)

const (
	maxTitle = 100
	maxRules = 2000
	// maxIssued keeps the stock within a GraphQL Int.
	maxIssued = 1_000_000_000
)

// Service is the feature.
type Service struct {
	db       *store.DB
	writer   *outbox.Writer
	redis    *kv.Client
	shops    *shop.Service
	orderTTL time.Duration

	vouchers   *cache.Cache[ent.Voucher]
	onSale     *page.Table
	orders     *batch.Loader[int64, *ent.Order]
	orderLists map[Status]*page.Table
	settler    *batch.Batcher[queued, *ent.Order]
	locks      *redsync.Redsync
	rebuilds   singleflight.Group
	upkeep     upkeep
	changes    *live.Topic[*watcher, *ent.Order]
}

// New returns the feature.
func New(db *store.DB, writer *outbox.Writer, redis *kv.Client, caches *cache.Group, hub *live.Hub, shops *shop.Service,
	orderTTL time.Duration,
) *Service {
	s := &Service{db: db, writer: writer, redis: redis, shops: shops, orderTTL: orderTTL}
	s.vouchers = cache.New(caches, cache.Spec[ent.Voucher]{Name: "voucher", Load: s.load})
	s.onSale = page.NewTable(db, page.Spec{
		Table: "vouchers", Owner: "shop_id", Key: "id", ID: "id",
		Where: "NOT withdrawn AND (ends_at IS NULL OR ends_at > now())",
	})
	s.orders, s.orderLists = batch.NewLoader(s.loadOrders), orderLists(db)
	s.settler = batch.New(batch.Limits{Workers: 1, Size: settleBatch}, s.settle)
	s.locks = redsync.New(goredis.NewPool(redis.Direct()))
	s.changes = live.NewTopic(hub, "orders", s.changedOrders)
	return s
}

// Jobs expire unpaid orders, and finish what dead instances left.
func (s *Service) Jobs() []job.Job {
	return []job.Job{
		{Name: "expire orders", Every: 500 * time.Millisecond, Pass: s.expire},
		{Name: "tend sales", Every: time.Second, Pass: s.tend},
	}
}

func (s *Service) load(ctx context.Context, ids []int64) (map[int64]*ent.Voucher, error) {
	rows, err := s.db.Ent().Voucher.Query().Where(store.In(entvoucher.FieldID, ids)).All(ctx)
	return lo.KeyBy(rows, voucherID), err
}

// Read returns a voucher or nil for each ID.
func (s *Service) Read(ctx context.Context, _ actor.Actor, ids []int64) ([]*ent.Voucher, error) {
	return s.vouchers.GetMany(ctx, ids)
}

var voucherCursors = page.NewKind(9)

// OnSale returns a page of each shop's vouchers that are on sale now or later, newest first.
func (s *Service) OnSale(ctx context.Context, by actor.Actor, shopIDs []int64, request page.Request) ([]page.Page[ent.Voucher], error) {
	return page.List[ent.Voucher]{Kind: voucherCursors, Select: s.onSale.Select, Load: s.Read}.Pages(ctx, by, shopIDs, request)
}

func (s *Service) invalidate(tx *outbox.Tx, ids ...int64) { tx.Drop(s.vouchers.Keys(ids)...) }

func voucherID(row *ent.Voucher) int64 { return row.ID }

// lockVouchers comes before any change to a voucher's orders, so those changes
// happen one after another.
func lockVouchers(ctx context.Context, tx *outbox.Tx, ids ...int64) (map[int64]*ent.Voucher, error) {
	rows, err := tx.Ent().Voucher.Query().Where(store.In(entvoucher.FieldID, lo.Uniq(ids)), store.Locked).All(ctx)
	return lo.KeyBy(rows, voucherID), err
}

// IsFlash reports whether a voucher is a flash sale.
func IsFlash(row *ent.Voucher) bool { return row.BeginsAt != nil }

// NewVoucher is a voucher to create.
type NewVoucher struct {
	ShopID           int64
	Title            string
	Subtitle, Rules  *string
	Price, FaceValue int
	Sale             *NewSale
}

// NewSale makes a new voucher a flash sale.
type NewSale struct {
	Stock            int
	BeginsAt, EndsAt time.Time
}

func (sale *NewSale) check() error {
	switch {
	case sale == nil:
		return nil
	case sale.Stock < 0 || sale.Stock > maxIssued:
		return input.Refuse("input.seckill.stock", "must be from 0 to %d", maxIssued)
	case !sale.EndsAt.After(sale.BeginsAt):
		return input.Refuse("input.seckill.endsAt", "must be later than beginsAt")
	}
	return nil
}

// Create adds a voucher.
func (s *Service) Create(ctx context.Context, by actor.Actor, in NewVoucher) (row *ent.Voucher, err error) {
	err = cmp.Or(by.RequireAdmin(), input.Text("input.title", in.Title, maxTitle),
		input.OptionalText("input.subtitle", in.Subtitle, maxTitle), input.OptionalMultiline("input.rules", in.Rules, maxRules),
		input.NotNegative("input.price", &in.Price), input.NotNegative("input.faceValue", &in.FaceValue), in.Sale.check())
	if err != nil {
		return nil, err
	}
	if found, err := page.Loader[ent.Shop](s.shops.Read).One(ctx, by, in.ShopID); found == nil {
		return nil, cmp.Or[error](err, fault.Missing("input.shopId", "shop"))
	}
	err = s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		create := tx.Ent().Voucher.Create().SetShopID(in.ShopID).SetTitle(in.Title).SetNillableSubtitle(in.Subtitle).
			SetNillableRules(in.Rules).SetPrice(in.Price).SetFaceValue(in.FaceValue)
		if sale := in.Sale; sale != nil {
			create.SetIssued(sale.Stock).SetStock(sale.Stock).
				SetBeginsAt(sale.BeginsAt.Truncate(time.Microsecond)).SetEndsAt(sale.EndsAt.Truncate(time.Microsecond))
		}
		row, err = create.Save(ctx)
		return err
	})
	return row, err
}

// Restock adds stock to a flash sale.
func (s *Service) Restock(ctx context.Context, by actor.Actor, id int64, amount int) (row *ent.Voucher, err error) {
	if err := by.RequireAdmin(); err != nil {
		return nil, err
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		locked, err := lockVouchers(ctx, tx, id)
		switch before := locked[id]; {
		case before == nil:
			return cmp.Or[error](err, fault.Missing("id", "voucher"))
		case !IsFlash(before):
			return input.Refuse("id", "is an ordinary voucher, which has no stock")
		case amount < 1 || amount > maxIssued-before.Issued:
			return input.Refuse("amount", "must be from 1 to %d", maxIssued-before.Issued)
		}
		tx.Drop(s.vouchers.Key(id), s.saleKey(id))
		row, err = tx.Ent().Voucher.UpdateOneID(id).AddIssued(amount).AddStock(amount).Save(ctx)
		return err
	})
	return row, err
}
