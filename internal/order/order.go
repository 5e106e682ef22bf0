// Package order is orders from the sale to the till, and the money that they move. Redis admits buyers to a flash sale
// quickly; SQL decides who has an order.
package order

import (
	"context"
	"log/slog"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"golang.org/x/sync/singleflight"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/staff"
	"github.com/tandian/tandian/internal/voucher"
)

// Dependencies are what orders are built on.
type Dependencies struct {
	DB      *store.DB
	Writer  *outbox.Writer
	Redis   kv.Client
	Events  *event.Queue
	Hub     *live.Hub
	Limiter *ratelimit.Limiter
	Log     *slog.Logger

	Accounts *account.Service
	Shops    *shop.Service
	Staff    *staff.Service
	Vouchers *voucher.Service

	// TTL is the time to pay for an order, and Zone is where the days of a shop's sales begin.
	TTL  time.Duration
	Zone *time.Location
}

// Service is the feature.
type Service struct {
	// Changed is recorded for each step of an order. A new order has none, unless it is free and so PAID at once.
	Changed *event.Kind[Event]

	db       *store.DB
	writer   *outbox.Writer
	redis    kv.Client
	limiter  *ratelimit.Limiter
	log      *slog.Logger
	accounts *account.Service
	shops    *shop.Service
	staff    *staff.Service
	vouchers *voucher.Service
	ttl      time.Duration
	zone     *time.Location

	orders   *batch.Loader[int64, *ent.Order]
	byStatus map[Status]*page.Table
	updates  *live.Topic[*watcher, *ent.Order]
	turns    ratelimit.Turns[int64]

	settler  *batch.RowBatcher[queued, ent.Order]
	locks    *redsync.Redsync
	rebuilds singleflight.Group
	repair   repairState
}

// Event is one step of an order.
type Event struct {
	Ticket
	Status Status
	// By is the user who took the step, or 0 for the server.
	By int64
}

// New returns the feature.
func New(on Dependencies) *Service {
	s := &Service{
		Changed: event.NewKind[Event](on.Events), db: on.DB, writer: on.Writer, redis: on.Redis, limiter: on.Limiter,
		log: on.Log, accounts: on.Accounts, shops: on.Shops, staff: on.Staff, vouchers: on.Vouchers, ttl: on.TTL, zone: on.Zone,
	}
	s.orders = batch.NewLoader(func(ctx context.Context, ids []int64) (map[int64]*ent.Order, error) {
		return findOrders(ctx, on.DB, ids)
	})
	s.turns.AtOnce = 1
	s.byStatus = buyerLists(on.DB)
	s.updates = live.NewTopic(on.Hub, "orders", s.changedOrders)
	s.settler = batch.NewRowBatcher(settleBatch, s.settle)
	s.locks = redsync.New(goredis.NewPool(kv.Direct(on.Redis)))

	on.Vouchers.TermsChanged.Inline(func(_ context.Context, tx *outbox.Tx, changed []voucher.Event) error {
		tx.Drop(slice.Map(changed, func(e voucher.Event) string { return s.saleKey(e.VoucherID) })...)
		return nil
	})
	s.followClosings()
	return s
}

// Jobs apply the deadlines of orders and vouchers, and finish what dead or older instances left.
func (s *Service) Jobs() []job.Job {
	return []job.Job{
		{Name: "expire orders", Every: 500 * time.Millisecond, Pass: s.expireUnpaid},
		{Name: "refund run-out vouchers", Every: 500 * time.Millisecond, Pass: s.raiseRefunds},
		{Name: "book orders", Every: time.Second, Pass: s.bookUnbooked},
		{Name: "repair sales", Every: time.Second, Pass: s.repairSales},
	}
}

// Audit checks each sale's stock, in SQL and in Redis, and each shop's daily sales.
func (s *Service) Audit(ctx context.Context, report *audit.Report) error {
	if err := s.auditStock(ctx, report); err != nil {
		return err
	}
	return s.auditDailySales(ctx, report)
}
