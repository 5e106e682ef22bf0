package notification

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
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

// awaitOpening queues a sale's opening for its first watcher. That also covers a sale which was imported, or which
// release 1 created.
func (s *Service) awaitOpening(ctx context.Context, tx *outbox.Tx, sale *ent.Voucher) error {
	added, err := tx.Exec(ctx, `INSERT INTO awaited_sales (voucher_id) VALUES ($1) ON CONFLICT DO NOTHING`, sale.ID)
	if added == 0 {
		return err
	}
	return s.saleOpens.RecordAt(ctx, tx, *sale.BeginsAt, voucher.Event{VoucherID: sale.ID})
}

// Unwatch undoes Watch. A repeat changes nothing.
func (s *Service) Unwatch(ctx context.Context, by actor.Actor, voucherID int64) (*ent.Voucher, error) {
	sale, err := s.findVoucher(ctx, by, voucherID)
	if err != nil {
		return nil, err
	}
	err = s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Ent().SaleWatch.Delete().Where(entwatch.VoucherID(voucherID), entwatch.UserID(by.UserID)).Exec(ctx)
		return err
	})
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
	if row == nil {
		return nil, cmp.Or[error](err, fault.Missing("id", "voucher"))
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
