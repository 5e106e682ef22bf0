package live

import (
	"context"
	"errors"
	"sync"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/job"
)

// MaxBehind is how many updates a listener may have waiting.
const MaxBehind = 800

// Topic is one kind of live update, of type U. S says what a listener listens
// to, such as a user's ID.
type Topic[S, U any] struct {
	*Notifier
	hub *Hub
	// unsent belongs to the topic's job.
	unsent []Delivery[S, U]

	mu        sync.Mutex
	listeners map[*Listener[S, U]]struct{}
}

// Delivery is one update for one listener.
type Delivery[S, U any] struct {
	To     *Listener[S, U]
	Update U
}

// NewTopic adds a topic, before the Hub runs. After each announcement, and at
// intervals while anyone listens, one goroutine calls read to find what is new for the Listeners. It
// should cost the same few queries however many listen.
func NewTopic[S, U any](hub *Hub, name string, read func(context.Context) ([]Delivery[S, U], error)) *Topic[S, U] {
	t := &Topic[S, U]{Notifier: hub.Notifier(name), hub: hub, listeners: map[*Listener[S, U]]struct{}{}}
	pass := func(ctx context.Context) (err error) {
		// What could not be sent is kept, since read returns an update only once.
		if len(t.unsent) == 0 {
			t.unsent, err = read(ctx)
		}
		return errors.Join(err, t.send(ctx))
	}
	hub.jobs = append(hub.jobs,
		job.Job{Name: "send " + name + " updates", Wake: t.Heard, Pass: pass},
		job.Job{Name: "look for " + name + " updates", Every: poll, Pass: t.wakeForListeners})
	return t
}

func (t *Topic[S, U]) wakeForListeners(context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.listeners) > 0 {
		t.Heard.Raise()
	}
	return nil
}

func (t *Topic[S, U]) send(ctx context.Context) error {
	if len(t.unsent) == 0 {
		return nil
	}
	if err := t.hub.beforeSend(ctx); err != nil {
		return err
	}
	for _, delivery := range t.unsent {
		delivery.To.add(delivery.Update)
	}
	t.unsent = nil
	return nil
}

// Listen adds a listener until ctx ends.
func (t *Topic[S, U]) Listen(ctx context.Context, subject S) *Listener[S, U] {
	l := &Listener[S, U]{Subject: subject, ready: job.NewSignal()}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.listeners[l] = struct{}{}
	context.AfterFunc(ctx, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.listeners, l)
	})
	return l
}

// Listeners returns this instance's listeners as they are now.
func (t *Topic[S, U]) Listeners() []*Listener[S, U] {
	t.mu.Lock()
	defer t.mu.Unlock()
	return lo.Keys(t.listeners)
}

// Listener has a queue of its own, so a slow one delays nobody.
type Listener[S, U any] struct {
	Subject S
	ready   job.Signal

	mu      sync.Mutex
	queue   []U
	dropped bool
}

func (l *Listener[S, U]) add(update U) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) == MaxBehind {
		l.queue, l.dropped = nil, true
	}
	l.queue = append(l.queue, update)
	l.ready.Raise()
}

// Next waits for updates, and returns none once ctx has ended. If dropped is
// true, the listener fell more than MaxBehind behind, and earlier ones are lost.
func (l *Listener[S, U]) Next(ctx context.Context) (updates []U, dropped bool) {
	for len(updates) == 0 {
		select {
		case <-ctx.Done():
			return nil, false
		case <-l.ready:
		}
		l.mu.Lock()
		updates, dropped = l.queue, l.dropped
		l.queue, l.dropped = nil, false
		l.mu.Unlock()
	}
	return updates, dropped
}
