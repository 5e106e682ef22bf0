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
	// status is that of the last row sent. Only changedOrders uses it.
	status Status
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
	listener := s.updates.Listen(ctx, &watcher{ticket: ticket, status: StatusOf(now)})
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
		if row != nil && StatusOf(row) != w.status {
			changed = append(changed, update{To: listeners[i], Update: []*ent.Order{row}})
		}
	}
	steps, err := s.steps.Load(ctx, slice.Map(changed, func(u update) int64 { return u.Update[0].ID }))
	if err != nil {
		return nil, err
	}
	for i, u := range changed {
		changed[i].Update = statesAfter(u.To.Subject.status, u.Update[0], steps[i])
		u.To.Subject.status = StatusOf(u.Update[0])
	}
	return changed, nil
}

// statesAfter returns an order as it was in each status since one.
func statesAfter(seen Status, latest *ent.Order, stored []*ent.OrderStep) []*ent.Order {
	steps := historyOf(latest, stored).Steps
	_, last, _ := lo.FindLastIndexOf(steps, func(step *Step) bool { return step.Status == seen })
	return slice.Map(steps[last+1:], func(step *Step) *ent.Order {
		earlier := *latest
		earlier.Status = string(step.Status)
		if !step.Status.WasPaid() {
			earlier.PaymentReference = nil
		}
		return &earlier
	})
}
