package order

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

// byServer is the user ID of a step that the server took itself, as when a deadline passes.
const byServer = 0

// change is a transaction on the orders of one locked voucher. Steps are taken in memory, and save stores them with all
// that follows: stock, the shop's count and daily sales, and events.
type change struct {
	service *Service
	tx      *outbox.Tx
	voucher *voucher.Locked
	now     time.Time

	// loaded holds each order as SQL has it, beside the row that steps are taken on.
	loaded []loadedOrder
	events []Event
}

type loadedOrder struct {
	stored Status
	row    *ent.Order
}

// changeOrders locks a voucher, lets decide load its orders and take steps, and saves them.
func (s *Service) changeOrders(ctx context.Context, voucherID int64, decide func(context.Context, *change) error) error {
	return s.inTurn(ctx, voucherID, func(ctx context.Context, tx *outbox.Tx) error {
		locked, err := voucher.LockOne(ctx, tx, voucherID)
		if err != nil {
			return err
		}
		c := s.newChange(tx, locked)
		if err := decide(ctx, c); err != nil {
			return err
		}
		return c.save(ctx)
	})
}

func (s *Service) newChange(tx *outbox.Tx, locked *voucher.Locked) *change {
	return &change{service: s, tx: tx, voucher: locked, now: currentTime()}
}

// load reads orders of the voucher and applies their deadlines, so that no outcome depends on when a job last ran.
func (c *change) load(ctx context.Context, query *ent.OrderQuery) ([]*ent.Order, error) {
	rows, err := query.All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading the orders of voucher %d: %w", c.voucher.ID, err)
	}
	for _, row := range rows {
		c.loaded = append(c.loaded, loadedOrder{statusOf(row), row})
		c.applyDeadlines(row)
	}
	return rows, nil
}

// loadAll is load for orders of this voucher that were found earlier.
func (c *change) loadAll(ctx context.Context, ids []int64) ([]*ent.Order, error) {
	return c.load(ctx, c.tx.Ent().Order.Query().Where(store.In(entorder.FieldID, ids)))
}

// loadOne is load for an order that is known to exist.
func (c *change) loadOne(ctx context.Context, id int64) (*ent.Order, error) {
	rows, err := c.loadAll(ctx, []int64{id})
	if len(rows) == 0 {
		return nil, cmp.Or[error](err, fault.Missing("id", "order"))
	}
	return rows[0], nil
}

func (c *change) applyDeadlines(row *ent.Order) {
	if row.PayBy <= c.now.UnixMicro() {
		c.take(row, expiring, byServer)
	}
	if !c.voucher.IsUsable(c.now) {
		c.take(row, returning, byServer)
	}
}

// take moves an order if its status allows that, and reports whether it did.
func (c *change) take(row *ent.Order, wanted transition, by int64) bool {
	to, allowed := wanted.next[statusOf(row)]
	if !allowed {
		return false
	}
	if to == RefundDue && row.Price == 0 {
		to = Refunded // Nothing is owed, so nobody has to return it.
	}
	if to.wasPaid() && !statusOf(row).wasPaid() {
		row.PaidAt = &c.now
	}
	if to == Redeemed {
		row.RedeemedAt = &c.now
	}
	row.Status = string(to)
	row.History += " " + string(to)
	recordStep(row, to, stepRecord{At: c.now.UnixMicro(), By: by})
	c.events = append(c.events, Event{Ticket: TicketOf(row), Status: to, By: by})
	return true
}

func (c *change) save(ctx context.Context) error {
	s, money := c.service, totals{}
	var released []Ticket
	var sold int
	for _, order := range c.loaded {
		row, from, to := order.row, order.stored, statusOf(order.row)
		isBooked := !to.wasPaid() || row.BookedStatus == row.Status
		if from == to && isBooked {
			continue
		}
		if !isBooked {
			money.book(row, c.voucher.ShopID, s.zone)
		}
		if err := c.saveRow(ctx, row); err != nil {
			return err
		}
		if row.Flash && from.IsLive() && !to.IsLive() {
			released = append(released, TicketOf(row))
		}
		sold += oneIf(to.IsSold()) - oneIf(from.IsSold())
	}
	if len(released) > 0 {
		if err := s.vouchers.ReturnStock(ctx, c.tx, c.voucher, len(released), lo.LastOrEmpty(c.events).By); err != nil {
			return err
		}
		c.tx.AfterCommit(func() { s.release(context.WithoutCancel(ctx), released...) })
	}
	if sold != 0 {
		if err := s.shops.AddSold(ctx, c.tx, c.voucher.ShopID, sold); err != nil {
			return err
		}
	}
	if err := money.addToDailySales(ctx, c.tx.Tx); err != nil {
		return err
	}
	if len(c.events) > 0 {
		c.tx.AfterCommit(s.updates.Announce)
	}
	return s.Changed.Record(ctx, c.tx, c.events...)
}

func (c *change) saveRow(ctx context.Context, row *ent.Order) error {
	if statusOf(row) == Paid && row.RedeemCode == nil {
		row.RedeemCode = new(newCode())
	}
	err := c.tx.Ent().Order.Update().Where(entorder.ID(row.ID)).
		SetStatus(row.Status).SetHistory(row.History).SetSteps(row.Steps).SetBookedStatus(row.BookedStatus).
		SetNillablePaidAt(row.PaidAt).SetNillableRedeemedAt(row.RedeemedAt).
		SetNillablePaymentReference(row.PaymentReference).SetNillableRedeemCode(row.RedeemCode).Exec(ctx)
	if err != nil {
		return fmt.Errorf("saving order %d: %w", row.ID, err)
	}
	return nil
}
