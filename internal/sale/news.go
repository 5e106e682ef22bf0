package sale

import (
	"context"
	"time"

	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

const watchersAtOnce = 1000

// Kind is what has happened to a sale, as the API's NotificationKind names it.
type Kind string

const (
	opened      Kind = "SALE_OPENED"
	backInStock Kind = "BACK_IN_STOCK"
)

// News is something that a sale's watchers are yet to be told. Each batch queues the next behind all other news, so a
// sale with many watchers delays no other.
type News struct {
	voucher.Event
	Kind Kind
	// At is when it happened, in microseconds.
	At int64
	// From is the lowest user ID that has not been told.
	From int64
}

// Announcement is news for some of the watchers.
type Announcement struct {
	News
	Watchers []int64
}

func (s *Service) beginOpening(ctx context.Context, e event.Occurrence[voucher.Event]) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		return s.spread.Record(ctx, tx, News{Event: e.Item, Kind: opened, At: e.At.UnixMicro()})
	})
}

// beginRestock replaces any earlier news of the sale's stock that is still being told.
func (s *Service) beginRestock(ctx context.Context, e event.Occurrence[voucher.Event]) error {
	news := News{Event: e.Item, Kind: backInStock, At: e.At.UnixMicro()}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		_, err := tx.Exec(ctx, `INSERT INTO awaited_sales (voucher_id, restocked_at) VALUES ($1, $2)
			ON CONFLICT (voucher_id) DO UPDATE SET restocked_at = GREATEST(awaited_sales.restocked_at, $2)`, news.VoucherID, news.At)
		if err != nil {
			return err
		}
		return s.spread.Record(ctx, tx, news)
	})
}

// announce leaves out whoever brought the stock back, and those who began to watch afterwards.
func (s *Service) announce(ctx context.Context, e event.Occurrence[News]) error {
	news := e.Item
	if current, err := s.isCurrent(ctx, news); err != nil || !current {
		return err
	}
	watchers, err := store.Select[int64](ctx, s.db, `
		SELECT user_id FROM sale_watches WHERE voucher_id = $1 AND user_id >= $2 AND user_id <> $3 AND watched_at <= $4
		ORDER BY user_id LIMIT $5`, news.VoucherID, news.From, news.By, news.At, watchersAtOnce)
	if err != nil || len(watchers) == 0 {
		return err
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if err := s.Announced.Record(ctx, tx, Announcement{news, watchers}); err != nil || len(watchers) < watchersAtOnce {
			return err
		}
		rest := news
		rest.From = watchers[watchersAtOnce-1] + 1
		return s.spread.Record(ctx, tx, rest)
	})
}

// isCurrent keeps people from being called to a sale that is off, or to returned stock that is gone again.
func (s *Service) isCurrent(ctx context.Context, news News) (bool, error) {
	return store.SelectOne[bool](ctx, s.db, `
		SELECT count(*) > 0 FROM vouchers v JOIN shops s ON s.id = shop_id LEFT JOIN awaited_sales a ON a.voucher_id = v.id
		WHERE v.id = $1 AND NOT withdrawn AND ends_at > $2 AND NOT closed
		AND ($3::boolean OR stock > 0 AND COALESCE(restocked_at, 0) <= $4)`, news.VoucherID, time.Now(), news.Kind == opened, news.At)
}
