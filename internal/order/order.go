// Package order is orders from their placing to the till, and the money that they move.
package order

import (
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blockedwords"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/staff"
	"github.com/tandian/tandian/internal/voucher"
)

// Features are what orders are built on.
type Features struct {
	Accounts *account.Service
	Shops    *shop.Service
	Staff    *staff.Service
	Vouchers *voucher.Service
	Words    *blockedwords.List
}

// Service is the feature.
type Service struct {
	// Changed is recorded for each step of an order. A new order has none, unless it is free and so PAID at once.
	Changed *event.Kind[Event]
	// Released is recorded when an order of a flash sale gives its stock back.
	Released *event.Kind[Ticket]

	db       *store.DB
	writer   *outbox.Writer
	limiter  *ratelimit.Limiter
	accounts *account.Service
	shops    *shop.Service
	staff    *staff.Service
	vouchers *voucher.Service
	words    *blockedwords.List
	ttl      time.Duration
	zone     *time.Location
	site     site.Site

	orders  *batch.Loader[int64, *ent.Order]
	steps   *batch.Loader[int64, []*ent.OrderStep]
	updates *live.Topic[*watcher, []*ent.Order]
	// voucherLocks lets one transaction at a time wait for each voucher's row. Otherwise the payments for one large
	// sale, or for a voucher that someone has left locked, would take every connection in the pool.
	voucherLocks *fair.Semaphore
}

// Event is one step of an order.
type Event struct {
	Ticket
	Status Status
	// By is the user who took the step, or 0 for the server.
	By int64
	// TakenAt is in microseconds. Undoes is set for the step that takes back a redemption.
	TakenAt int64
	Undoes  bool
}

// New returns the feature. ttl is the time to pay for an order.
func New(on feature.Platform, features Features, ttl time.Duration) *Service {
	s := &Service{
		Changed: event.NewKind[Event](on.Events), Released: event.NewKind[Ticket](on.Events),
		db: on.DB, writer: on.Writer, limiter: on.Limiter, ttl: ttl, zone: on.Site.Zone, site: on.Site,
		accounts: features.Accounts, shops: features.Shops, staff: features.Staff, vouchers: features.Vouchers, words: features.Words,
		voucherLocks: fair.PerCaller(1),
	}
	s.orders = batch.NewLoader(func(ctx context.Context, ids []int64) (map[int64]*ent.Order, error) { return Find(ctx, on.DB, ids) })
	s.steps = batch.NewLoader(s.loadSteps)
	s.updates = live.NewTopic(on.Hub, "orders", s.changedOrders)
	s.followClosings()
	features.Vouchers.Moved.Inline(s.moveTotals)
	return s
}

// Hooks apply the deadlines of orders and vouchers, audit the totals, and ready an account's orders for its deletion.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Start: s.adoptZone,
		Jobs:  []job.Job{{Name: "apply deadlines", When: hasDeadlines, Wake: job.NewSignal(), Pass: s.sweep}},
		Audit: s.audit,
		People: []feature.PersonColumn{
			{Name: "orders.buyer_id", Close: s.closeAccount, Export: feature.Export{
				File: "orders", Order: "created_at, id",
				Fields: `voucher_id AS voucher, (SELECT title FROM vouchers WHERE vouchers.id = voucher_id) AS title, status, price, created_at`,
			}},
			{Name: "order_steps.user_id", Kept: "The books say who took each step.", Withheld: "A step at a till is of someone else's order."},
		},
		Shops: []feature.ShopColumn{{Name: "daily_sales.shop_id", MovedBy: "The move of the shop's vouchers."}},
	}
}
