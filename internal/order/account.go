package order

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

// closeAccount readies a user's orders for the deletion of the account, in a transaction that has locked the user's
// row. It refuses while the user has money in an order, and otherwise gives up those that are unpaid or free.
func (s *Service) closeAccount(ctx context.Context, tx *outbox.Tx, userID int64) error {
	unused := entorder.Or(entorder.Status(string(Unpaid)), entorder.And(entorder.Status(string(Paid)), entorder.Price(0)))
	found, err := tx.Ent().Order.Query().Where(entorder.BuyerID(userID), unused).All(ctx)
	if err != nil {
		return fmt.Errorf("finding an account's unused orders: %w", err)
	}
	byVoucher := lo.GroupBy(found, func(row *ent.Order) int64 { return row.VoucherID })
	// With these locked, no payment can make an order PAID after the check below.
	vouchers, err := voucher.Lock(ctx, tx, true, lo.Keys(byVoucher)...)
	if err != nil {
		return err
	}
	hasMoney, err := tx.Ent().Order.Query().
		Where(entorder.BuyerID(userID), entorder.PriceGT(0), entorder.StatusIn(string(Paid), string(RefundDue))).Exist(ctx)
	if err != nil {
		return fmt.Errorf("finding an account's paid orders: %w", err)
	}
	if hasMoney {
		return fault.Refuse(fault.WrongStatus, "",
			"an order is PAID or REFUND_DUE: use it, or ask for a refund and wait until the money is back")
	}
	for id, rows := range byVoucher {
		c := s.newChange(tx, vouchers[id])
		rows, err := c.load(ctx, store.In(entorder.FieldID, slice.Map(rows, orderID)))
		if err != nil {
			return err
		}
		for _, row := range rows {
			c.take(row, cancelling, userID)
			c.take(row, returning, userID)
		}
		if err := c.save(ctx); err != nil {
			return err
		}
	}
	return nil
}
