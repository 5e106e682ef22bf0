package order

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/staff"
)

const maxReference = 128

// request asks for one step of an order.
type request struct {
	ticket Ticket
	wanted transition
	by     actor.Actor
	// action is how the step goes on the record, if it took a role on the site.
	action acts.Action
	// reference is the provider's ID of a payment.
	reference string
	// code, if set, must be the order's.
	code   *string
	reason *string
}

// Cancel is for the buyer, also a suspended one.
func (s *Service) Cancel(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := requireVisible(by, ticket); err != nil {
		return nil, err
	}
	if by.UserID != ticket.Buyer {
		return nil, fault.New(fault.Forbidden, "only its buyer may cancel an order")
	}
	return s.advance(ctx, request{ticket: ticket, wanted: cancelling, by: by})
}

// RequestRefund gives up an unused voucher. It is for those who may read the order, also a suspended buyer.
func (s *Service) RequestRefund(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := requireVisible(by, ticket); err != nil {
		return nil, err
	}
	return s.advance(ctx, request{ticket: ticket, wanted: returning, by: by, action: lo.Ternary(by.UserID == ticket.Buyer, "", acts.RefundRequested)})
}

func requireVisible(by actor.Actor, ticket Ticket) error {
	if err := by.RequireUser(); err != nil || ticket.isVisibleTo(by) {
		return err
	}
	return fault.Missing("id", "order")
}

func requireBookkeeper(by actor.Actor, ticket Ticket) error {
	return cmp.Or(by.Require(actor.RecordPayments), requireAnothers(by, ticket))
}

// requireAnothers keeps all but admins from using a role on their own order.
func requireAnothers(by actor.Actor, ticket Ticket) error {
	if by.UserID != ticket.Buyer || by.Can(actor.LeadTeam) {
		return nil
	}
	return fault.New(fault.Forbidden, "this is your own order, so it is left to someone else")
}

// Refund records that the money went back.
func (s *Service) Refund(ctx context.Context, by actor.Actor, ticket Ticket) (*ent.Order, error) {
	if err := requireBookkeeper(by, ticket); err != nil {
		return nil, err
	}
	return s.advance(ctx, request{ticket: ticket, wanted: refunding, by: by, action: acts.OrderRefunded})
}

// ConfirmPayment records the provider's payment. A repeat changes nothing.
func (s *Service) ConfirmPayment(ctx context.Context, by actor.Actor, ticket Ticket, reference string) (*ent.Order, error) {
	if err := cmp.Or(requireBookkeeper(by, ticket), input.Opaque("reference", reference, maxReference)); err != nil {
		return nil, err
	}
	row, err := s.advance(ctx, request{ticket: ticket, wanted: paying, by: by, action: acts.PaymentConfirmed, reference: reference})
	if !ent.IsConstraintError(err) {
		return row, err
	}
	// The other unique column is the random code, which a repeat of the call draws again.
	if used, _ := s.db.Ent().Order.Query().Where(entorder.PaymentReference(reference)).Exist(ctx); !used {
		return nil, fault.Outage(err)
	}
	return nil, input.Refuse("reference", "has already paid another order")
}

// advance takes one step. With WRONG_STATUS it returns the order too.
func (s *Service) advance(ctx context.Context, r request) (*ent.Order, error) {
	row, err := s.find(ctx, r.ticket)
	if err != nil {
		return nil, err
	}
	if row == nil {
		return nil, fault.Missing("id", "order")
	}
	var done bool
	if StatusOf(row) != Pending {
		err = s.changeOrders(ctx, r.ticket.Voucher, func(ctx context.Context, c *change) (err error) {
			if row, done, err = c.apply(ctx, r); err != nil {
				return err
			}
			return c.record(ctx, r)
		})
	}
	if err != nil {
		return nil, err
	}
	if !done {
		return row, fault.Refuse(fault.WrongStatus, "id", "the order is %s and cannot be %s", row.Status, r.wanted.done)
	}
	return row, nil
}

// apply carries out a request for a stored order, and reports whether its status allowed that.
func (c *change) apply(ctx context.Context, r request) (row *ent.Order, done bool, err error) {
	rows, err := c.load(ctx, entorder.ID(r.ticket.Key))
	if err != nil {
		return nil, false, err
	}
	row = rows[0]
	if r.reference != "" {
		done, err = c.pay(ctx, row, r)
		return row, done, err
	}
	if r.code != nil && StatusOf(row) == Paid && *r.code != *row.RedeemCode {
		return nil, false, errWrongCode
	}
	if done = c.take(row, r.wanted, r.by.UserID); !done || r.action != acts.RedemptionUndone {
		return row, done, nil
	}
	c.steps[len(c.steps)-1].Reason = r.reason
	return row, true, c.afterUndoing(ctx, row)
}

func (c *change) pay(ctx context.Context, row *ent.Order, r request) (bool, error) {
	if row.Price == 0 && StatusOf(row).WasPaid() {
		return true, nil // A service that confirms every order need not know that this one was free.
	}
	if row.PaymentReference != nil {
		return *row.PaymentReference == r.reference, nil
	}
	// An order can slip in while its account is being deleted. Nobody could use it, so its money must go back.
	deleted, err := c.hasLostItsBuyer(ctx, row)
	if err != nil {
		return false, err
	}
	if deleted {
		c.take(row, cancelling, byServer)
	}
	if !c.take(row, paying, r.by.UserID) {
		return false, nil
	}
	row.PaymentReference = &r.reference
	c.applyDeadlines(row) // The voucher may have run out, or its shop closed, while the buyer paid.
	return true, nil
}

func (c *change) hasLostItsBuyer(ctx context.Context, row *ent.Order) (bool, error) {
	deleted, err := c.tx.Ent().User.Query().Where(entuser.ID(row.BuyerID), entuser.DeletedAtNotNil()).Exist(ctx)
	if err != nil {
		return false, fmt.Errorf("looking for the buyer: %w", err)
	}
	return deleted, nil
}

// record puts a request on the record if its actor took a step by a role on the site. A repeat takes none.
func (c *change) record(ctx context.Context, r request) error {
	if r.action == "" || !slices.ContainsFunc(c.events, func(e Event) bool { return e.By == r.by.UserID }) {
		return nil
	}
	act := acts.Act{Action: r.action, Kind: ident.Order, ID: r.ticket.Key, PersonID: r.ticket.Buyer, Reason: r.reason}
	if r.code != nil {
		return staff.RecordOutsider(ctx, c.tx, r.by, staff.Cashier, c.voucher.ShopID, act)
	}
	if r.action == acts.RedemptionUndone {
		return staff.RecordOutsider(ctx, c.tx, r.by, staff.Manager, c.voucher.ShopID, act)
	}
	return cmp.Or(staff.RequireOutsider(ctx, c.tx, r.by, c.voucher.ShopID), acts.Record(ctx, c.tx, r.by, act))
}
