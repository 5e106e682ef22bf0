package order

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/ent/predicate"
	"github.com/tandian/tandian/internal/platform/slice"
)

const (
	sweepBatch = 200
	// sweepFor is when a pass stops beginning new batches, and leaves the rest to the next.
	sweepFor = 4 * time.Second
	// sweepPatience is how long one voucher may hold up a pass.
	sweepPatience = 3 * time.Second
)

// expireUnpaid returns the stock of the orders that were not paid in time.
func (s *Service) expireUnpaid(ctx context.Context) error {
	return s.sweep(ctx, entorder.ByPayBy(), where(isUnpaid), entorder.PayByLTE(time.Now().UnixMicro()))
}

// bookUnbooked finds the orders that an import stored or that release 1 changed. It gives them their redeem codes, and
// adds their money to the daily sales.
func (s *Service) bookUnbooked(ctx context.Context) error {
	return s.sweep(ctx, entorder.ByVoucherID(), where(isUnbooked))
}

// sweep loads and saves the orders that are due, which brings them up to date. It passes over a voucher that fails.
func (s *Service) sweep(ctx context.Context, first entorder.OrderOption, due ...predicate.Order) (failures error) {
	var failed []int64
	for began := time.Now(); time.Since(began) < sweepFor; {
		rows, err := s.db.Ent().Order.Query().Where(due...).Where(entorder.VoucherIDNotIn(failed...)).
			Order(first).Limit(sweepBatch).Select(entorder.FieldVoucherID).All(ctx)
		if err != nil {
			return errors.Join(failures, fmt.Errorf("finding the orders that are due: %w", err))
		}
		for voucherID, orders := range lo.GroupBy(rows, func(row *ent.Order) int64 { return row.VoucherID }) {
			err := s.changeBriefly(ctx, voucherID, func(ctx context.Context, c *change) error {
				_, err := c.loadAll(ctx, slice.Map(orders, orderID))
				return err
			})
			if err != nil {
				failed, failures = append(failed, voucherID), cmp.Or(failures, err)
			}
		}
		if len(rows) < sweepBatch {
			break
		}
	}
	return failures
}

// raiseRefunds makes the PAID orders of vouchers that have run out REFUND_DUE.
func (s *Service) raiseRefunds(ctx context.Context) (failures error) {
	waiting, err := s.vouchers.AwaitingRefunds(ctx, sweepBatch)
	if err != nil {
		return fmt.Errorf("finding the vouchers that have run out: %w", err)
	}
	// Vouchers take turns, a batch each, so that a large one delays no other.
	for began := time.Now(); len(waiting) > 0 && time.Since(began) < sweepFor; waiting = waiting[1:] {
		more, err := s.raiseSomeRefunds(ctx, waiting[0])
		if more && err == nil {
			waiting = append(waiting, waiting[0])
		}
		failures = cmp.Or(failures, err)
	}
	return failures
}

func (s *Service) raiseSomeRefunds(ctx context.Context, voucherID int64) (more bool, err error) {
	err = s.changeBriefly(ctx, voucherID, func(ctx context.Context, c *change) error {
		if c.voucher.IsUsable(c.now) {
			return nil // It has just been extended, or its shop reopened.
		}
		unused := c.tx.Ent().Order.Query().Where(entorder.VoucherID(voucherID), entorder.Status(string(Paid)))
		paid, err := c.load(ctx, unused.Limit(sweepBatch))
		if more = len(paid) == sweepBatch; more || err != nil {
			return err
		}
		if !c.voucher.HasRunOut(c.now) {
			return nil
		}
		return s.vouchers.MarkRefundsRaised(ctx, c.tx, c.voucher)
	})
	return more, err
}

func (s *Service) changeBriefly(ctx context.Context, voucherID int64, decide func(context.Context, *change) error) error {
	ctx, cancel := context.WithTimeout(ctx, sweepPatience)
	defer cancel()
	return s.changeOrders(ctx, voucherID, decide)
}
