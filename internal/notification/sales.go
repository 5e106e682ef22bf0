package notification

import (
	"context"
	"fmt"
	"math"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/samber/lo"

	entwatch "github.com/tandian/tandian/ent/salewatch"
	entshop "github.com/tandian/tandian/ent/shop"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

// watcherBatch is news of a sale for those of its watchers whose user IDs are in a range.
type watcherBatch struct {
	voucher.Event
	Kind Kind
	// At is when it happened, in microseconds.
	At int64
	// From is the first ID of the range, and Before the first after it.
	From, Before int64
}

// consumeSales splits a sale's watchers into batches, which all instances then share.
func (s *Service) consumeSales() {
	splitAs := func(kind Kind) func(context.Context, event.Occurrence[voucher.Event]) error {
		return func(ctx context.Context, e event.Occurrence[voucher.Event]) error {
			return s.splitWatchers(ctx, watcherBatch{Event: e.Item, Kind: kind, At: e.At.UnixMicro()})
		}
	}
	s.saleOpens.OneByOne(event.Options{Name: "notify of openings"}, splitAs(SaleOpened))
	s.vouchers.BackInStock.OneByOne(event.Options{Name: "notify of stock"}, splitAs(BackInStock))
	s.watcherBatches.OneByOne(event.Options{Name: "notify watchers"}, s.deliverToWatchers)
}

func (s *Service) splitWatchers(ctx context.Context, news watcherBatch) error {
	if current, err := s.isStillTrue(ctx, news); err != nil || !current {
		return err
	}
	starts, err := store.Select[int64](store.Unprepared(ctx), s.db, `
		SELECT user_id FROM (
			SELECT user_id, row_number() OVER (ORDER BY user_id) AS place FROM sale_watches WHERE voucher_id = $1
		) watchers WHERE place % $2 = 1 ORDER BY user_id`, news.VoucherID, deliveryBatch)
	if err != nil || len(starts) == 0 {
		return err
	}
	batches := lo.Map(starts, func(start int64, i int) watcherBatch {
		news.From, news.Before = start, lo.NthOr(starts, i+1, math.MaxInt64)
		return news
	})
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		return s.watcherBatches.Record(ctx, tx, batches...)
	})
}

// deliverToWatchers leaves out whoever brought the stock back, and those who began to watch afterwards.
func (s *Service) deliverToWatchers(ctx context.Context, e event.Occurrence[watcherBatch]) error {
	news := e.Item
	if current, err := s.isStillTrue(ctx, news); err != nil || !current {
		return err
	}
	var watchers []int64
	err := s.db.Ent().SaleWatch.Query().Where(
		entwatch.VoucherID(news.VoucherID), entwatch.WatchedAtLTE(news.At), entwatch.UserIDNEQ(news.By),
		entsql.FieldGTE(entwatch.FieldUserID, news.From), entsql.FieldLT(entwatch.FieldUserID, news.Before),
	).Select(entwatch.FieldUserID).Scan(ctx, &watchers)
	if err != nil {
		return fmt.Errorf("loading the watchers of voucher %d: %w", news.VoucherID, err)
	}
	return s.deliver(ctx, slice.Map(watchers, func(userID int64) notice {
		to := addressTo(userID, string(news.Kind), news.VoucherID)
		return notice{address: to, kind: news.Kind, voucherID: news.VoucherID, recurredAt: news.At}
	}))
}

// isStillTrue keeps people from being called to a sale that is off, or to returned stock that is gone again.
func (s *Service) isStillTrue(ctx context.Context, news watcherBatch) (bool, error) {
	query := s.db.Ent().Voucher.Query().Where(entvoucher.ID(news.VoucherID), entvoucher.Withdrawn(false),
		entvoucher.EndsAtGT(time.Now()), entvoucher.HasShopWith(entshop.Closed(false)))
	if news.Kind == BackInStock {
		query.Where(entvoucher.StockGT(0))
	}
	return query.Exist(ctx)
}
