package order

import (
	"context"
	"iter"
	"slices"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/slice"
)

// watcher is one subscription to an order. Each update is the order as it was after each of its new steps.
type watcher struct {
	ticket Ticket
	// last is the last row sent, and steps how many it had. Only changedOrders uses them.
	last  *ent.Order
	steps int
}

type update = live.Delivery[*watcher, []*ent.Order]

// Watch returns an order as it is now, then after each change, until ctx ends.
func (s *Service) Watch(ctx context.Context, by actor.Actor, ticket Ticket) (iter.Seq[*ent.Order], error) {
	now, err := s.Order(ctx, by, ticket)
	if err != nil {
		return nil, err
	}
	if now == nil {
		return nil, fault.New(fault.BadUserInput, "no such order")
	}
	w := &watcher{ticket: ticket, last: now}
	if StatusOf(now) != Pending {
		stored, err := s.steps.One(ctx, now.ID)
		if err != nil {
			return nil, err
		}
		w.steps = len(historyOf(now, stored).Steps)
	}
	listener := s.updates.Listen(ctx, w)
	return func(yield func(*ent.Order) bool) {
		for rows := []*ent.Order{now}; len(rows) > 0; {
			for _, row := range rows {
				if !yield(row) {
					return
				}
			}
			updates, _ := listener.Next(ctx)
			rows = slices.Concat(updates...)
		}
	}, nil
}

// changedOrders reads every watched order in one query, and the steps of those that have changed in another.
func (s *Service) changedOrders(ctx context.Context) ([]update, error) {
	listeners := s.updates.Listeners()
	rows, err := s.orders.Load(ctx, slice.Map(listeners, func(l *live.Listener[*watcher, []*ent.Order]) int64 { return l.Subject.ticket.Key }))
	if err != nil {
		return nil, err
	}
	var changed []update
	for i, row := range rows {
		w := listeners[i].Subject
		if row == nil && w.ticket.IsOverdue() {
			// This stores it as FAILED, which a later pass sends, or tries again.
			go func() { _, _ = s.find(context.WithoutCancel(ctx), w.ticket) }()
		}
		// A redemption that was undone at once shows only in the code.
		if row != nil && (row.Status != w.last.Status || lo.FromPtr(row.RedeemCode) != lo.FromPtr(w.last.RedeemCode)) {
			changed = append(changed, update{To: listeners[i], Update: []*ent.Order{row}})
		}
	}
	steps, err := s.steps.Load(ctx, slice.Map(changed, func(u update) int64 { return u.Update[0].ID }))
	if err != nil {
		return nil, err
	}
	for i, u := range changed {
		changed[i].Update = u.To.Subject.catchUp(u.Update[0], steps[i])
	}
	return changed, nil
}

// catchUp returns an order as it was after each step that has not been sent.
func (w *watcher) catchUp(latest *ent.Order, stored []*ent.OrderStep) []*ent.Order {
	steps := historyOf(latest, stored).Steps
	unsent := steps[min(w.steps, len(steps)-1):]
	w.last, w.steps = latest, len(steps)
	return slice.Map(unsent, func(step *Step) *ent.Order {
		earlier := *latest
		earlier.Status = string(step.Status)
		if !step.Status.WasPaid() {
			earlier.PaymentReference = nil
		}
		return &earlier
	})
}
