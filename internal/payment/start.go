package payment

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/store"
)

// openWithin is how long a payment may lack its page. Until then, a repeat asks the provider for the very same one.
const openWithin = 30 * time.Second

var errNowhere = &fault.Error{
	Code: fault.Unavailable, Message: "this server is not set up to take payments",
	Cause: errors.New("buyers have nowhere to pay: start with --stripe-key or --checkout-url, or with --dev to try things out"),
}

// Start returns the page on which a buyer pays for their order. With WRONG_STATUS it returns the order too.
func (s *Service) Start(ctx context.Context, by actor.Actor, ticket order.Ticket) (page string, row *ent.Order, err error) {
	if err := by.RequireActive(); err != nil {
		return "", nil, err
	}
	switch row, err = s.orders.Order(ctx, by, ticket); {
	case err != nil:
		return "", nil, err
	case row == nil:
		return "", nil, fault.Missing("orderId", "order")
	case row.BuyerID != by.UserID:
		return "", nil, fault.New(fault.Forbidden, "only its buyer may pay for an order")
	case order.StatusOf(row) != order.Unpaid:
		return "", row, fault.Refuse(fault.WrongStatus, "orderId", "the order is %s and cannot be paid", row.Status)
	case row.PayBy <= time.Now().UnixMicro():
		return "", row, fault.Refuse(fault.WrongStatus, "orderId", "the time to pay for this order is over")
	case s.Checkout != "":
		return s.Checkout.of(ticket.ID(s.ids), order.Number(row)), row, nil
	case s.Provider == nil:
		return "", nil, errNowhere
	}
	if err := s.Provider.CheckPrice("orderId", row.Price); err != nil {
		return "", nil, err
	}
	page, err = s.open(ctx, row)
	return page, row, err
}

// open stores the attempt before it asks the provider, and the page before it shows that. So nobody can pay on a page
// that the site does not know.
func (s *Service) open(ctx context.Context, ordered *ent.Order) (string, error) {
	row, err := s.attempt(ctx, ordered.ID)
	if err != nil || row.Page != "" {
		return lo.FromPtr(row).Page, err
	}
	bill, err := s.billOf(ctx, ordered)
	if err != nil {
		return "", err
	}
	checkout, page, err := s.Provider.Open(ctx, row, bill)
	if errors.Is(err, ErrRefused) {
		_, closing := s.db.Write(ctx, `UPDATE payments SET state = 'CLOSED', check_at = NULL WHERE id = $1 AND checkout IS NULL`, row.ID)
		err = errors.Join(err, closing)
	}
	if err != nil {
		return "", &fault.Error{Code: fault.Unavailable, Message: "the payment provider did not open a payment; try again", Cause: err}
	}
	// If the order has ended meanwhile, the job must close this page at once.
	stored, err := s.db.Write(ctx, `
		UPDATE payments SET checkout = $2, page = $3,
			check_at = CASE WHEN (SELECT status FROM orders WHERE orders.id = order_id) = 'UNPAID' THEN check_at ELSE created_at END
		WHERE id = $1 AND state = 'OPEN'`, row.ID, checkout, page)
	if err == nil && stored == 0 {
		err = fault.Outage(fmt.Errorf("payment %d was closed while it opened", row.ID))
	}
	return page, err
}

// attempt returns the order's open payment, which it makes if need be.
func (s *Service) attempt(ctx context.Context, orderID int64) (row *ent.Payment, err error) {
	err = s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		now := time.Now()
		// One at a provider that the site has left would stand in the way.
		_, err := tx.Exec(ctx, `UPDATE payments SET state = 'CLOSED' WHERE order_id = $1 AND state = 'OPEN' AND provider <> $2`,
			orderID, s.Provider.Name())
		if err != nil {
			return err
		}
		id, err := store.SelectOne[int64](ctx, tx, `
			INSERT INTO payments (order_id, provider, state, created_at, changed_at, check_at) VALUES ($1, $2, 'OPEN', $3, $3, $4)
			ON CONFLICT (order_id) WHERE state = 'OPEN' DO UPDATE SET state = 'OPEN' RETURNING id`,
			orderID, s.Provider.Name(), now.UnixMicro(), now.Add(askEvery).UnixMicro())
		if err == nil {
			row, err = tx.Ent().Payment.Get(ctx, id)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("storing a payment: %w", err)
	}
	return row, nil
}

func (s *Service) billOf(ctx context.Context, ordered *ent.Order) (Bill, error) {
	offer, err := s.vouchers.Get(ctx, ordered.VoucherID)
	if err != nil {
		return Bill{}, err
	}
	return Bill{
		Title: offer.Title, Number: order.Number(ordered), Price: ordered.Price, PayBy: time.UnixMicro(ordered.PayBy),
		ReturnTo: s.PublicURL + orderPage + order.TicketOf(ordered).ID(s.ids),
	}, nil
}
