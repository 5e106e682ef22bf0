package order

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/slice"
)

// watcher is one subscription to an order.
type watcher struct {
	ticket Ticket
	// history is that of the last row sent. Only changedOrders uses it.
	history string
}

// Watch returns an order as it is now, then after each change, until ctx ends.
func (s *Service) Watch(ctx context.Context, by actor.Actor, ticket Ticket) (iter.Seq[*ent.Order], error) {
	sent, err := s.Order(ctx, by, ticket)
	if sent == nil {
		return nil, cmp.Or[error](err, fault.New(fault.BadUserInput, "no such order"))
	}
	listener := s.updates.Listen(ctx, &watcher{ticket: ticket, history: sent.History})
	return func(yield func(*ent.Order) bool) {
		for more := yield(sent); more; {
			rows, _ := listener.Next(ctx)
			if len(rows) == 0 {
				return
			}
			latest := rows[len(rows)-1] // Its history holds any steps between.
			for _, status := range strings.Fields(strings.TrimPrefix(latest.History, sent.History)) {
				more = more && yield(asOf(*latest, Status(status)))
			}
			sent = latest
		}
	}, nil
}

// asOf returns an order as it was in an earlier status.
func asOf(row ent.Order, status Status) *ent.Order {
	history := strings.Fields(row.History)
	row.Status = string(status)
	row.History = strings.Join(history[:slices.Index(history, row.Status)+1], " ")
	if !status.wasPaid() {
		row.PaidAt, row.PaymentReference = nil, nil
	}
	if status != Redeemed {
		row.RedeemedAt = nil
	}
	return &row
}

// changedOrders reads every watched order in one query.
func (s *Service) changedOrders(ctx context.Context) (changed []live.Delivery[*watcher, *ent.Order], err error) {
	listeners := s.updates.Listeners()
	rows, err := s.orders.Load(ctx, slice.Map(listeners, func(l *live.Listener[*watcher, *ent.Order]) int64 {
		return l.Subject.ticket.Key
	}))
	for i, row := range rows {
		w := listeners[i].Subject
		if row == nil && w.ticket.isOverdue() {
			// This stores it as FAILED, which a later pass sends. A failure is logged, and tried again then.
			go s.awaitSettling(ctx, queued{Ticket: w.ticket}, 0)
		}
		if row != nil && row.History != w.history {
			w.history = row.History
			changed = append(changed, live.Delivery[*watcher, *ent.Order]{To: listeners[i], Update: row})
		}
	}
	return changed, err
}
