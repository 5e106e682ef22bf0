package voucher

import (
	"context"
	"fmt"
	"time"

	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/shop"
)

// followClosings stops or restarts the sales of shops, in the transaction that closes or reopens them.
func (s *Service) followClosings(ctx context.Context, tx *outbox.Tx, closings []shop.Closing) error {
	for _, closing := range closings {
		rows, err := tx.Ent().Voucher.Query().Where(entvoucher.ShopID(closing.ShopID), entvoucher.Withdrawn(false)).All(ctx)
		if err != nil {
			return fmt.Errorf("finding a closing shop's vouchers: %w", err)
		}
		var changed, reopened []Event
		for _, row := range rows {
			changed = append(changed, Event{VoucherID: row.ID})
			if (&Locked{Voucher: row, shopClosed: closing.Closed}).isOpenSale(time.Now()) {
				reopened = append(reopened, Event{VoucherID: row.ID})
			}
		}
		if err := s.TermsChanged.Record(ctx, tx, changed...); err != nil {
			return err
		}
		if err := s.BackInStock.Record(ctx, tx, reopened...); err != nil {
			return err
		}
		if closing.Closed && len(rows) > 0 {
			tx.AfterCommit(func() {
				s.awaitOrdersUnderWay(context.WithoutCancel(ctx), slice.Map(changed, func(e Event) int64 { return e.VoucherID }))
			})
		}
	}
	return nil
}

// awaitOrdersUnderWay returns once every transaction that saw the shop still open has ended, so that no order appears
// after a closing has been answered. The closing cannot take these locks itself: vouchers are locked before shops.
func (s *Service) awaitOrdersUnderWay(ctx context.Context, ids []int64) {
	// If the wait fails, the shop is closed all the same.
	_ = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		_, err := Lock(ctx, tx, true, ids...)
		return err
	})
}
