package voucher

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/slice"
)

// watchers are this instance's subscriptions to orders.
type watchers struct {
	endDeadStreams func(context.Context) error

	mu   sync.Mutex
	open map[*watcher]bool
}

// watcher keeps only the latest row, whose history holds any steps between.
type watcher struct {
	ticket  Ticket
	latest  atomic.Pointer[ent.Order]
	changed job.Signal
}

// Watch returns an order as it is now, then after each change, until ctx ends.
func (s *Service) Watch(ctx context.Context, by actor.Actor, ticket Ticket) (iter.Seq[*ent.Order], error) {
	sent, err := s.Order(ctx, by, ticket)
	if sent == nil {
		return nil, cmp.Or[error](err, fault.New(fault.BadUserInput, "no such order"))
	}
	w := &watcher{ticket: ticket, changed: job.NewSignal()}
	w.latest.Store(sent)
	s.watchers.join(ctx, w)
	return func(yield func(*ent.Order) bool) {
		for more := yield(sent); more; {
			select {
			case <-ctx.Done():
				return
			case <-w.changed:
			}
			latest := w.latest.Load()
			for _, status := range strings.Fields(strings.TrimPrefix(latest.History, sent.History)) {
				more = more && yield(asOf(*latest, Status(status)))
			}
			sent = latest
		}
	}, nil
}

// asOf returns an order as it was in an earlier status.
func asOf(row ent.Order, status Status) *ent.Order {
	row.Status = string(status)
	if _, unpaid := paying.next[status]; unpaid {
		row.PaidAt = nil
	}
	if status != Redeemed {
		row.RedeemedAt = nil
	}
	return &row
}

func (all *watchers) join(ctx context.Context, w *watcher) {
	all.mu.Lock()
	defer all.mu.Unlock()
	all.open[w] = true
	context.AfterFunc(ctx, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		delete(all.open, w)
	})
}

// broadcast reads every watched order in one query.
func (s *Service) broadcast(ctx context.Context) error {
	s.watchers.mu.Lock()
	open := slices.Collect(maps.Keys(s.watchers.open))
	s.watchers.mu.Unlock()
	rows, err := s.orders.Load(ctx, slice.Map(open, func(w *watcher) int64 { return w.ticket.Key }))
	if err != nil {
		return err
	}
	endDeadStreams := sync.OnceValue(func() error { return s.watchers.endDeadStreams(ctx) })
	for i, w := range open {
		if rows[i] == nil && w.ticket.age() > pendingLife {
			s.settler.Submit(context.WithoutCancel(ctx), queued{Ticket: w.ticket}) // the next pass finds it FAILED
		}
		if rows[i] == nil || rows[i].History == w.latest.Load().History {
			continue
		}
		if err := endDeadStreams(); err != nil {
			return err
		}
		w.latest.Store(rows[i])
		w.changed.Raise()
	}
	return nil
}
