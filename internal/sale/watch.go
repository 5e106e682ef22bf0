package sale

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entawaitedsale "github.com/tandian/tandian/ent/awaitedsale"
	entwatch "github.com/tandian/tandian/ent/salewatch"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

// Watch has the actor told when a flash sale opens, and when it has stock again. A repeat changes nothing.
func (s *Service) Watch(ctx context.Context, by actor.Actor, voucherID int64) (*ent.Voucher, error) {
	sale, err := s.findVoucher(ctx, by, voucherID)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	if !voucher.IsFlash(sale) {
		return nil, input.Refuse("id", "is an ordinary voucher, which has no opening and no stock")
	}
	if !now.Before(*sale.EndsAt) {
		return nil, fault.Refuse(fault.SaleEnded, "id", "the sale has ended")
	}
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		err := tx.Ent().SaleWatch.Create().SetVoucherID(voucherID).SetUserID(by.UserID).SetWatchedAt(now.UnixMicro()).
			OnConflictColumns(entwatch.FieldVoucherID, entwatch.FieldUserID).Ignore().Exec(ctx)
		if err != nil || !now.Before(*sale.BeginsAt) {
			return err
		}
		return s.awaitOpening(ctx, tx, sale)
	})
	if err != nil {
		return nil, fmt.Errorf("watching a sale: %w", err)
	}
	return sale, nil
}

// awaitOpening queues a sale's opening for its first watcher.
func (s *Service) awaitOpening(ctx context.Context, tx *outbox.Tx, sale *ent.Voucher) error {
	added, err := tx.Exec(ctx, `INSERT INTO awaited_sales (voucher_id) VALUES ($1) ON CONFLICT DO NOTHING`, sale.ID)
	if added == 0 {
		return err
	}
	return s.opened.RecordAt(ctx, tx, *sale.BeginsAt, voucher.Event{VoucherID: sale.ID})
}

// Unwatch undoes Watch. A repeat changes nothing.
func (s *Service) Unwatch(ctx context.Context, by actor.Actor, voucherID int64) (*ent.Voucher, error) {
	sale, err := s.findVoucher(ctx, by, voucherID)
	if err != nil {
		return nil, err
	}
	_, err = s.db.Write(ctx, `DELETE FROM sale_watches WHERE voucher_id = $1 AND user_id = $2`, voucherID, by.UserID)
	if err != nil {
		return nil, fmt.Errorf("ending the watch of a sale: %w", err)
	}
	return sale, nil
}

func (s *Service) findVoucher(ctx context.Context, by actor.Actor, id int64) (*ent.Voucher, error) {
	if err := by.RequireActive(); err != nil {
		return nil, err
	}
	row, err := s.vouchers.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	if row == nil {
		return nil, fault.Missing("id", "voucher")
	}
	return row, nil
}

// AreWatched reports which of the vouchers the actor watches.
func (s *Service) AreWatched(ctx context.Context, by actor.Actor, voucherIDs []int64) ([]bool, error) {
	var watched []int64
	if !by.IsGuest() {
		err := s.db.Ent().SaleWatch.Query().Where(entwatch.UserID(by.UserID), store.In(entwatch.FieldVoucherID, voucherIDs)).
			Select(entwatch.FieldVoucherID).Scan(ctx, &watched)
		if err != nil {
			return nil, fmt.Errorf("loading watched sales: %w", err)
		}
	}
	set := lo.Keyify(watched)
	return slice.Map(voucherIDs, func(id int64) bool { return lo.HasKey(set, id) }), nil
}

// pruneWatches deletes some of what is kept for sales that have ended.
func (s *Service) pruneWatches(ctx context.Context) error {
	const pruneBatch = 20_000
	for _, table := range []string{entwatch.Table, entawaitedsale.Table} {
		_, err := s.db.Write(ctx, fmt.Sprintf(`DELETE FROM %s WHERE id IN (
			SELECT t.id FROM %[1]s t JOIN vouchers v ON v.id = voucher_id WHERE ends_at < $1 LIMIT $2)`, table), time.Now(), pruneBatch)
		if err != nil {
			return fmt.Errorf("pruning %s: %w", table, err)
		}
	}
	return nil
}
