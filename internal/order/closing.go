package order

import (
	"context"
	"time"

	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/shop"
)

// closingWait is how long the answer to a closing waits for the shop's refunds to be raised.
const closingWait = 2 * time.Second

// followClosings gives buyers their money back when a shop closes. The closing cannot do that in its own transaction,
// since vouchers are locked before shops. So it is done just afterwards, and the queue finishes what that leaves.
func (s *Service) followClosings() {
	s.shops.Closed.Inline(func(ctx context.Context, tx *outbox.Tx, closings []shop.Closing) error {
		tx.AfterCommit(func() {
			ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingWait)
			defer cancel()
			for _, closing := range closings {
				_ = s.refundShop(ctx, closing) // The consumer meets the same failure, and logs it.
			}
		})
		return nil
	})
	s.shops.Closed.OneByOne(event.Options{Name: "refund closed shops"}, func(ctx context.Context, e event.Occurrence[shop.Closing]) error {
		return s.refundShop(ctx, e.Item)
	})
}

// refundShop takes each voucher's lock in turn, so it also waits for the orders and payments that saw the shop open.
func (s *Service) refundShop(ctx context.Context, closing shop.Closing) error {
	if !closing.Closed {
		return nil
	}
	vouchers, err := s.vouchersOf(ctx, Filter{ShopID: &closing.ShopID})
	if err != nil {
		return err
	}
	return s.sweepVouchers(ctx, vouchers)
}
