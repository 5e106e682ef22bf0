// Package sale is flash sales and their watchers. Redis admits buyers quickly; SQL decides who has an order.
package sale

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/go-redsync/redsync/v4/redis/goredis/v9"
	"golang.org/x/sync/singleflight"

	"github.com/tandian/tandian/ent"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

// Service is the feature.
type Service struct {
	// Announced is recorded for each batch of a sale's watchers who have news.
	Announced *event.Kind[Announcement]

	db       *store.DB
	writer   *outbox.Writer
	redis    kv.Client
	log      *slog.Logger
	vouchers *voucher.Service
	orders   *order.Service

	settler  *batch.RowBatcher[queued, *ent.Order]
	locks    *redsync.Redsync
	rebuilds singleflight.Group
	repair   repairState

	opened *event.Kind[voucher.Event]
	spread *event.Kind[News]
}

// New returns the feature.
func New(on feature.Platform, vouchers *voucher.Service, orders *order.Service) *Service {
	s := &Service{
		Announced: event.NewKind[Announcement](on.Events), opened: event.NewKind[voucher.Event](on.Events), spread: event.NewKind[News](on.Events),
		db: on.DB, writer: on.Writer, redis: on.Redis, log: on.Log, vouchers: vouchers, orders: orders,
	}
	s.settler = batch.NewRowBatcher(settleBatch, s.settle)
	s.locks = redsync.New(goredis.NewPool(kv.Direct(on.Redis)))
	vouchers.TermsChanged.Inline(func(_ context.Context, tx *outbox.Tx, changed []voucher.Event) error {
		tx.Drop(slice.Map(changed, func(e voucher.Event) string { return s.saleKey(e.VoucherID) })...)
		return nil
	})
	orders.Released.Inline(func(ctx context.Context, tx *outbox.Tx, tickets []order.Ticket) error {
		tx.AfterCommit(func() { s.release(context.WithoutCancel(ctx), tickets...) })
		return nil
	})
	s.opened.OneByOne(event.Options{Name: "notify of openings"}, s.beginOpening)
	vouchers.BackInStock.OneByOne(event.Options{Name: "notify of stock"}, s.beginRestock)
	s.spread.OneByOne(event.Options{Name: "notify watchers"}, s.announce)
	return s
}

// Hooks finish what dead instances left, audit the stock, and end the watches of ended sales and deleted accounts.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Jobs: []job.Job{
			{Name: "repair sales", Every: time.Second, Pass: s.repairSales},
			{Name: "prune watches", Every: time.Minute, Pass: s.pruneWatches},
		},
		Audit: s.audit,
		People: []feature.PersonColumn{feature.Deleted(s.db, "sale_watches.user_id").
			Exported(feature.Export{File: "watched-sales", Fields: "voucher_id AS voucher, watched_at"})},
	}
}

// audit checks that stock plus live orders is what was issued, and that Redis agrees.
func (s *Service) audit(ctx context.Context, report *audit.Report) error {
	err := report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: entvoucher.Table, Column: entvoucher.FieldStock, Base: entvoucher.FieldIssued, Changed: s.vouchers.Invalidate,
		Totals: `SELECT voucher_id AS owner, -count(*) AS total FROM orders WHERE ` + order.HoldsStock + ` GROUP BY voucher_id`,
	})
	if err != nil {
		return err
	}
	first, err := s.compareSales(ctx)
	if err != nil || !slices.ContainsFunc(first, func(c comparison) bool { return c.difference != "" }) {
		return err
	}
	time.Sleep(audit.Settling)
	second, err := s.compareSales(ctx)
	for _, sale := range second {
		if sale.difference != "" && slices.Contains(first, sale) {
			drop := func() error { return s.redis.Delete(ctx, s.saleKey(sale.id)) }
			err = errors.Join(err, report.Differs(drop, "sale %d: %s", sale.id, sale.difference))
		}
	}
	return err
}
