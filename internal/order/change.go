package order

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	"github.com/tandian/tandian/ent/predicate"
	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/voucher"
)

const (
	// byServer is the user ID of a step that the server took itself, as when a deadline passes.
	byServer = 0
	// voucherWait bounds the wait for a voucher that others are changing.
	voucherWait = 3 * time.Second
)

// change is a transaction on the orders of one locked voucher. Steps are taken in memory, and save stores them with all
// that follows: stock, the shop's count and daily sales, and events.
type change struct {
	service *Service
	tx      *outbox.Tx
	voucher *voucher.Locked
	now     time.Time

	moved    []*ent.Order
	steps    []*ent.OrderStep
	events   []Event
	released []Ticket
	sold     int
}

// awaitVoucher comes before a transaction that will lock the voucher, whose context is then fair.Holding.
func (s *Service) awaitVoucher(ctx context.Context, id int64) (release func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, voucherWait)
	defer cancel()
	if release, err = s.voucherLocks.Acquire(ctx, fair.Caller{ID: id}, 0); err != nil {
		return nil, fmt.Errorf("waiting for voucher %d: %w", id, err)
	}
	return release, nil
}

// changeOrders locks a voucher, lets decide load its orders and take steps, and saves them.
func (s *Service) changeOrders(ctx context.Context, voucherID int64, decide func(context.Context, *change) error) error {
	release, err := s.awaitVoucher(ctx, voucherID)
	if err != nil {
		return err
	}
	defer release()
	return s.writer.Tx(fair.Holding(ctx), func(ctx context.Context, tx *outbox.Tx) error {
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
	return &change{service: s, tx: tx, voucher: locked, now: time.Now()}
}

// load reads orders of the voucher and applies their deadlines, so that no outcome depends on when a job last ran.
func (c *change) load(ctx context.Context, which ...predicate.Order) ([]*ent.Order, error) {
	rows, err := c.tx.Ent().Order.Query().Where(which...).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading the orders of voucher %d: %w", c.voucher.ID, err)
	}
	for _, row := range rows {
		c.applyDeadlines(row)
	}
	return rows, nil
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
	from := StatusOf(row)
	to, allowed := wanted.next[from]
	if !allowed {
		return false
	}
	if to == RefundDue && row.Price == 0 {
		to = Refunded // Nothing is owed, so nobody has to return it.
	}
	row.Status = string(to)
	step := &ent.OrderStep{OrderID: row.ID, Status: row.Status, At: c.now.UnixMicro(), UserID: by}
	c.moved, c.steps = append(c.moved, row), append(c.steps, step)
	c.events = append(c.events, Event{Ticket: TicketOf(row), Status: to, By: by, TakenAt: step.At, Undoes: from == Redeemed})
	book(row, from, step)
	if from == Redeemed {
		row.RedeemCode = nil // The till has seen it.
	}
	if row.Flash && from.IsLive() && !to.IsLive() {
		c.released = append(c.released, TicketOf(row))
	}
	if from.IsSold() != to.IsSold() {
		c.sold += lo.Ternary(to.IsSold(), 1, -1)
	}
	return true
}

func (c *change) save(ctx context.Context) error {
	if len(c.steps) == 0 {
		return nil
	}
	s := c.service
	for _, row := range lo.Uniq(c.moved) {
		giveCode(row)
		err := c.tx.Ent().Order.Update().Where(entorder.ID(row.ID)).SetStatus(row.Status).
			SetNillablePaymentReference(row.PaymentReference).SetNillableRedeemCode(row.RedeemCode).Exec(ctx)
		if err != nil {
			return fmt.Errorf("saving order %d: %w", row.ID, err)
		}
	}
	if err := insertSteps(ctx, c.tx, c.steps); err != nil {
		return err
	}
	if len(c.released) > 0 {
		if err := s.vouchers.ReturnStock(ctx, c.tx, c.voucher, len(c.released), lo.LastOrEmpty(c.events).By); err != nil {
			return err
		}
	}
	if c.sold != 0 {
		if err := s.shops.AddSold(ctx, c.tx, map[int64]int{c.voucher.ShopID: c.sold}); err != nil {
			return err
		}
	}
	money := totals{}
	money.addSteps(c.voucher.ShopID, s.zone, c.steps)
	if err := money.addToDailySales(ctx, c.tx.Tx); err != nil {
		return err
	}
	if err := s.Released.Record(ctx, c.tx, c.released...); err != nil {
		return err
	}
	c.tx.AfterCommit(s.updates.Announce)
	return s.Changed.Record(ctx, c.tx, c.events...)
}
