package payment

import (
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entpayment "github.com/tandian/tandian/ent/payment"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// TakeOver leaves a failed refund to a person, and books it as made. It returns the payment's order.
func (s *Service) TakeOver(ctx context.Context, by actor.Actor, reference string) (*ent.Order, error) {
	if err := by.Require(actor.RecordPayments); err != nil {
		return nil, err
	}
	row, err := store.Found(s.db.Ent().Payment.Query().Where(entpayment.Reference(reference)).WithOrder().Only(ctx))
	switch {
	case err != nil:
		return nil, err
	case row == nil:
		return nil, fault.Missing("reference", "payment")
	case row.State == taken:
		return s.orders.Refund(ctx, by, order.TicketOf(row.Edges.Order))
	}
	return row.Edges.Order, s.orders.Book(ctx, row.OrderID, func(ctx context.Context, tx *outbox.Tx, books order.Books) error {
		locked, err := tx.Ent().Payment.Query().Where(entpayment.ID(row.ID), store.Locked).Only(ctx)
		switch {
		case err != nil:
			return err
		case locked.State == byHand || locked.Returned:
			return fault.Refuse(fault.WrongStatus, "reference", "the payment has been returned already")
		case !isStuck(locked):
			return fault.Refuse(fault.WrongStatus, "reference", "the server returns this payment itself")
		}
		if err := books.StrayReturnedBy(ctx, by, reference, row.Amount); err != nil {
			return err
		}
		return locked.Update().SetState(byHand).ClearCheckAt().Exec(ctx)
	})
}

// checkRefundByHand applies the same rule to refundOrder.
func (s *Service) checkRefundByHand(ctx context.Context, tx *outbox.Tx, orderID int64) error {
	if s.Provider == nil {
		return nil
	}
	row, err := store.Found(tx.Ent().Payment.Query().
		Where(entpayment.OrderID(orderID), entpayment.State(taken), entpayment.Provider(s.Provider.Name()), store.Locked).First(ctx))
	if row == nil || isStuck(row) {
		return err
	}
	return fault.Refuse(fault.WrongStatus, "id", "the server returns this payment itself once the order is REFUND_DUE; use requestRefund")
}

// isStuck reports whether the provider has failed to return a payment, and no attempt is under way. Before that, a
// refund by hand would give the buyer the money twice or not at all.
func isStuck(row *ent.Payment) bool {
	return failures(row) > 0 && !row.RefundPending && row.ClaimedUntil < time.Now().UnixMicro()
}
