package order

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/staff"
)

// Books is one order, locked, for a transaction that follows what a provider has done with its money.
type Books struct {
	change *change
	row    *ent.Order
}

// Book runs such a transaction. Its steps are the server's.
func (s *Service) Book(ctx context.Context, orderID int64, write func(context.Context, *outbox.Tx, Books) error) error {
	row, err := s.db.Ent().Order.Get(ctx, orderID)
	if err != nil {
		return fmt.Errorf("loading order %d: %w", orderID, err)
	}
	return s.changeOrders(ctx, row.VoucherID, func(ctx context.Context, c *change) error {
		rows, err := c.load(ctx, entorder.ID(orderID))
		if err != nil {
			return err
		}
		return write(ctx, c.tx, Books{c, rows[0]})
	})
}

// Take offers the order a payment, and reports whether it took that.
func (b Books) Take(ctx context.Context, reference string, amount int64) (bool, error) {
	if amount != int64(b.row.Price) {
		return false, nil
	}
	return b.change.pay(ctx, b.row, request{reference: reference})
}

// Refunded says that the order's payment has gone back. If that was done at the provider after the voucher was used, the
// use is taken back first, since the shop has then earned nothing.
func (b Books) Refunded() {
	b.change.take(b.row, undoing, byServer)
	b.change.take(b.row, refunding, byServer)
}

// RefundFailed says that it has not gone back after all.
func (b Books) RefundFailed() { b.change.take(b.row, owingAgain, byServer) }

// Stray books a payment that the order did not take, or what became of it.
func (b Books) Stray(kind Kind, reference string, amount int64) {
	b.stray(kind, reference, amount, byServer)
}

// StrayReturnedBy books that a person returns such a payment, if they may.
func (b Books) StrayReturnedBy(ctx context.Context, by actor.Actor, reference string, amount int64) error {
	if err := cmp.Or(requireBookkeeper(by, TicketOf(b.row)), staff.RequireOutsider(ctx, b.change.tx, by, b.change.voucher.ShopID)); err != nil {
		return err
	}
	b.stray(KindRefunded, reference, amount, by.UserID)
	return acts.Record(ctx, b.change.tx, by, acts.Act{Action: acts.OrderRefunded, Kind: ident.Order, ID: b.row.ID, PersonID: b.row.BuyerID})
}

func (b Books) stray(kind Kind, reference string, amount, by int64) {
	if amount == 0 {
		return
	}
	now := b.change.now.UnixMicro()
	b.change.steps = append(b.change.steps, &ent.OrderStep{
		OrderID: b.row.ID, At: now, UserID: by, Kind: string(kind), Amount: amount, BookedAt: now, VoucherID: b.row.VoucherID,
		StrayReference: &reference,
	})
}
