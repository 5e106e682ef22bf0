package order

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/samber/lo/mutable"

	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	sweepBatch = 200
	// sweepFor is when a pass stops beginning new batches, and leaves the rest to the next.
	sweepFor = 4 * time.Second
	// sweepPatience is how long one voucher may hold up a pass.
	sweepPatience = 3 * time.Second
	hasDeadlines  = `(SELECT min(pay_by) FROM orders WHERE status = 'UNPAID') <= $1
		OR (SELECT min(valid_until) FROM vouchers WHERE valid_until IS NOT NULL AND NOT refunds_raised) <= now()`
)

// sweep expires the orders that were not paid in time, and makes the PAID orders of vouchers that have run out REFUND_DUE.
func (s *Service) sweep(ctx context.Context) error {
	now := time.Now()
	due, err := store.Select[int64](ctx, s.db, `
		SELECT voucher_id FROM orders WHERE status = 'UNPAID' AND pay_by <= $1
		UNION SELECT id FROM vouchers WHERE valid_until <= $2 AND NOT refunds_raised`, now.UnixMicro(), now)
	if err != nil {
		return fmt.Errorf("finding the orders that are due: %w", err)
	}
	// A voucher whose row is locked uses up much of a pass, so it must not always come first.
	mutable.Shuffle(due)
	if err := s.sweepVouchers(ctx, due); !errors.Is(err, event.ErrUnfinished) {
		return err
	}
	return nil
}

// sweepVouchers takes a batch of each voucher in turn, so that a large one delays no other. It passes over one that fails.
func (s *Service) sweepVouchers(ctx context.Context, waiting []int64) (failure error) {
	for began := time.Now(); len(waiting) > 0; waiting = waiting[1:] {
		if time.Since(began) > sweepFor {
			return cmp.Or(failure, event.ErrUnfinished)
		}
		more, err := s.sweepVoucher(ctx, waiting[0])
		if more && err == nil {
			waiting = append(waiting, waiting[0])
		}
		failure = cmp.Or(failure, err)
	}
	return failure
}

func (s *Service) sweepVoucher(ctx context.Context, id int64) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, sweepPatience)
	defer cancel()
	err = s.changeOrders(ctx, id, func(ctx context.Context, c *change) error {
		due := entorder.And(entorder.Status(string(Unpaid)), entorder.PayByLTE(c.now.UnixMicro()))
		if !c.voucher.IsUsable(c.now) {
			due = entorder.Or(due, entorder.Status(string(Paid)))
		}
		rows, err := c.load(store.Unprepared(ctx), entorder.VoucherID(id), due, func(s *entsql.Selector) { s.Limit(sweepBatch) })
		more = len(rows) == sweepBatch
		if err != nil || more || !c.voucher.HasRunOut(c.now) {
			return err
		}
		return s.vouchers.MarkRefundsRaised(ctx, c.tx, c.voucher)
	})
	return more, err
}
