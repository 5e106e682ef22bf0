package order

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
)

const maxReference = 128

// Cancel is for the buyer, also a suspended one.
func (s *Service) Cancel(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := requireBuyerOrAdmin(by, ticket); err != nil {
		return nil, err
	}
	if by.UserID != ticket.Buyer {
		return nil, fault.New(fault.Forbidden, "only its buyer may cancel an order")
	}
	return s.advance(ctx, by, ticket, cancelling)
}

// RequestRefund gives up an unused voucher. It is for admins and the buyer, also a suspended one.
func (s *Service) RequestRefund(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := requireBuyerOrAdmin(by, ticket); err != nil {
		return nil, err
	}
	return s.advance(ctx, by, ticket, returning)
}

func requireBuyerOrAdmin(by actor.Actor, ticket Ticket) error {
	if ticket.isVisibleTo(by) {
		return nil
	}
	return cmp.Or[error](by.RequireUser(), fault.Missing("id", "order"))
}

// Refund records that the money went back.
func (s *Service) Refund(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := by.RequireAdmin(); err != nil {
		return nil, err
	}
	return s.advance(ctx, by, ticket, refunding)
}

// ConfirmPayment records the provider's payment. A repeat changes nothing.
func (s *Service) ConfirmPayment(ctx context.Context, by actor.Actor, ticket Ticket, reference string) (*ent.Order, error) {
	if err := cmp.Or(by.RequireAdmin(), input.Opaque("reference", reference, maxReference)); err != nil {
		return nil, err
	}
	row, err := s.attempt(ctx, ticket, paying, func(ctx context.Context, c *change, row *ent.Order) (bool, error) {
		return c.pay(ctx, row, reference, by.UserID)
	})
	if !ent.IsConstraintError(err) {
		return row, err
	}
	// The other unique column is the random code, which a repeat of the call draws again.
	if used, _ := s.db.Ent().Order.Query().Where(entorder.PaymentReference(reference)).Exist(ctx); !used {
		return nil, fault.Outage(err)
	}
	return nil, input.Refuse("reference", "has already paid another order")
}

func (c *change) pay(ctx context.Context, row *ent.Order, reference string, by int64) (bool, error) {
	if row.Price == 0 && statusOf(row).wasPaid() {
		return true, nil // A service that confirms every order need not know that this one was free.
	}
	if row.PaymentReference != nil {
		return *row.PaymentReference == reference, nil
	}
	// An order can slip in while its account is being deleted. Nobody could use it, so its money must go back.
	deleted, err := c.tx.Ent().User.Query().Where(entuser.ID(row.BuyerID), entuser.DeletedAtNotNil()).Exist(ctx)
	if err != nil {
		return false, fmt.Errorf("looking for the buyer: %w", err)
	}
	if deleted {
		c.take(row, cancelling, byServer)
	}
	if !c.take(row, paying, by) {
		return false, nil
	}
	row.PaymentReference = &reference
	c.applyDeadlines(row) // The voucher may have run out, or its shop closed, while the buyer paid.
	return true, nil
}

// advance takes one step for the actor. With WRONG_STATUS it returns the order too.
func (s *Service) advance(ctx context.Context, by actor.Actor, ticket Ticket, wanted transition) (*ent.Order, error) {
	return s.attempt(ctx, ticket, wanted, func(_ context.Context, c *change, row *ent.Order) (bool, error) {
		return c.take(row, wanted, by.UserID), nil
	})
}

// attempt runs try on an order under its voucher's lock. If that reports false, the answer is WRONG_STATUS.
func (s *Service) attempt(ctx context.Context, ticket Ticket, wanted transition,
	try func(context.Context, *change, *ent.Order) (bool, error),
) (*ent.Order, error) {
	row, err := s.find(ctx, ticket)
	if row == nil {
		return nil, cmp.Or[error](err, fault.Missing("id", "order"))
	}
	var done bool
	if statusOf(row) != Pending {
		err = s.changeOrders(ctx, ticket.Voucher, func(ctx context.Context, c *change) (err error) {
			if row, err = c.loadOne(ctx, ticket.Key); err == nil {
				done, err = try(ctx, c, row)
			}
			return err
		})
	}
	if err != nil {
		return nil, err
	}
	if !done {
		return row, fault.Refuse(fault.WrongStatus, "id", "the order is %s and cannot be %s", row.Status, wanted.done)
	}
	return row, nil
}
