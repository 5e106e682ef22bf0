package voucher

import (
	"cmp"
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	maxReference = 128
	expiryBatch  = 200
)

// Cancel is for the buyer.
func (s *Service) Cancel(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if ticket.isVisibleTo(by) && by.UserID != ticket.Buyer {
		return nil, fault.New(fault.Forbidden, "only its buyer may cancel an order")
	}
	return s.advance(ctx, by, ticket, cancelling, nil)
}

// ConfirmPayment records the provider's payment. A repeat changes nothing.
func (s *Service) ConfirmPayment(ctx context.Context, by actor.Actor, ticket Ticket, reference string) (*ent.Order, error) {
	if err := cmp.Or(by.RequireAdmin(), input.Opaque("reference", reference, maxReference)); err != nil {
		return nil, err
	}
	row, err := s.advance(ctx, by, ticket, paying, &reference)
	if ent.IsConstraintError(err) {
		return nil, input.Refuse("reference", "has already paid another order")
	}
	return row, err
}

// Redeem uses up a paid order.
func (s *Service) Redeem(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := by.RequireAdmin(); err != nil {
		return nil, err
	}
	return s.advance(ctx, by, ticket, redeeming, nil)
}

// Refund records that the money went back.
func (s *Service) Refund(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := by.RequireAdmin(); err != nil {
		return nil, err
	}
	return s.advance(ctx, by, ticket, refunding, nil)
}

// advance takes a step. With WRONG_STATUS it returns the order too.
func (s *Service) advance(ctx context.Context, by actor.Actor, ticket Ticket, wanted step, reference *string) (*ent.Order, error) {
	row, err := s.Order(ctx, by, ticket)
	if row == nil {
		return nil, cmp.Or[error](err, fault.Missing("id", "order"))
	}
	var taken bool
	if Status(row.Status) != Pending {
		err = s.alter(ctx, []Ticket{ticket}, func(ctx context.Context, change *alteration, locked *ent.Order) (err error) {
			row = locked
			if reference != nil && row.PaymentReference != nil {
				taken = *reference == *row.PaymentReference
				return nil
			}
			taken, err = change.take(ctx, row, wanted, reference)
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	if !taken {
		return row, fault.Refuse(fault.WrongStatus, "id", "the order is %s and cannot be %s", row.Status, wanted.done)
	}
	return row, nil
}

func (s *Service) expire(ctx context.Context) error {
	for {
		due, err := store.Select[Ticket](ctx, s.db, `
			SELECT id AS key, buyer_id AS buyer, voucher_id AS voucher, created_at AS at FROM orders
			WHERE status = 'UNPAID' AND pay_by <= $1 ORDER BY pay_by LIMIT $2`, time.Now().UnixMicro(), expiryBatch)
		if err != nil || len(due) == 0 {
			return err
		}
		err = s.alter(ctx, due, func(context.Context, *alteration, *ent.Order) error { return nil })
		if err != nil || len(due) < expiryBatch {
			return err
		}
	}
}

// alteration is a transaction on locked orders.
type alteration struct {
	*Service
	tx       *outbox.Tx
	vouchers map[int64]*ent.Voucher
	released []Ticket
}

// alter locks the orders, expires those past their deadline, so that nothing
// depends on when the sweep comes by, and then calls each.
func (s *Service) alter(ctx context.Context, tickets []Ticket, each func(context.Context, *alteration, *ent.Order) error) error {
	var change *alteration
	err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		vouchers, err := lockVouchers(ctx, tx, slice.Map(tickets, func(t Ticket) int64 { return t.Voucher })...)
		if err != nil {
			return err
		}
		change = &alteration{Service: s, tx: tx, vouchers: vouchers}
		keys := slice.Map(tickets, func(t Ticket) int64 { return t.Key })
		rows, err := tx.Ent().Order.Query().Where(store.In(entorder.FieldID, keys)).All(ctx)
		for _, row := range rows {
			if row.PayBy <= time.Now().UnixMicro() {
				_, err = change.take(ctx, row, expiring, nil)
			}
			if err != nil {
				return err
			}
			if err := each(ctx, change, row); err != nil {
				return err
			}
		}
		return err
	})
	if err == nil {
		s.release(ctx, change.released...)
		s.changes.Announce()
	}
	return err
}

// take moves an order, its stock and its shop's count, if the status allows the step.
func (a *alteration) take(ctx context.Context, row *ent.Order, wanted step, reference *string) (bool, error) {
	from := Status(row.Status)
	to, allowed := wanted.next[from]
	if !allowed {
		return false, nil
	}
	update := a.tx.Ent().Order.UpdateOneID(row.ID).Where(entorder.Status(row.Status)).
		SetStatus(string(to)).SetHistory(row.History + " " + string(to))
	if reference != nil {
		update.SetPaymentReference(*reference).SetPaidAt(time.Now().Truncate(time.Microsecond))
	}
	if to == Redeemed {
		update.SetRedeemedAt(time.Now().Truncate(time.Microsecond))
	}
	saved, err := update.Save(ctx)
	if err != nil {
		return false, err
	}
	*row = *saved
	if row.Flash && from.IsLive() && !to.IsLive() {
		a.released = append(a.released, TicketOf(row))
		a.tx.Drop(a.Service.vouchers.Key(row.VoucherID))
		_, err = a.tx.Exec(ctx, `UPDATE vouchers SET stock = stock + 1, returned = returned + 1 WHERE id = $1`, row.VoucherID)
	}
	if sold := count(to.IsSold()) - count(from.IsSold()); sold != 0 && err == nil {
		err = a.shops.AddSold(ctx, a.tx, a.vouchers[row.VoucherID].ShopID, sold)
	}
	return true, err
}
