// Package live is the one hub for live updates. Each instance reads what changed
// from SQL and hands it to its own subscribers. Redis only says when to look, so
// an outage of Redis delays an update and never loses one.
package live

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
)

// poll is how late an update is when an announcement is lost.
const poll = 500 * time.Millisecond

// Hub is one instance's topics, and its end of the site's channel in Redis.
type Hub struct {
	redis      kv.Client
	instance   string
	notifiers  map[string]*Notifier
	jobs       []job.Job
	beforeSend func(context.Context) error
}

// Notifier wakes one job on every instance.
type Notifier struct {
	// Heard is raised by an announcement on any instance.
	Heard  job.Signal
	unsent job.Signal
}

// NewHub returns a Hub with no topics.
func NewHub(redis kv.Client) *Hub {
	return &Hub{redis: redis, instance: rand.Text(), notifiers: map[string]*Notifier{}}
}

// BeforeSend sets the check that runs between reading updates and sending them.
// It ends the streams of dead sessions, which must get nothing written after a logout.
func (h *Hub) BeforeSend(check func(context.Context) error) { h.beforeSend = check }

// Jobs send each topic's updates.
func (h *Hub) Jobs() []job.Job { return h.jobs }

// Notifier adds a notifier, before the Hub runs. Its name is one word.
func (h *Hub) Notifier(name string) *Notifier {
	h.notifiers[name] = &Notifier{Heard: job.NewSignal(), unsent: job.NewSignal()}
	return h.notifiers[name]
}

// Announce says that something has been committed. It never blocks.
func (b *Notifier) Announce() {
	b.Heard.Raise()
	b.unsent.Raise()
}

// Run carries announcements both ways until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	channel := h.redis.Key("live")
	for name, notifier := range h.notifiers {
		go h.publish(ctx, channel, name, notifier)
	}
	// go-redis reconnects and subscribes again by itself.
	subscription := kv.Direct(h.redis).Subscribe(ctx, channel)
	context.AfterFunc(ctx, func() { _ = subscription.Close() })
	for message := range subscription.Channel() {
		name, sender, _ := strings.Cut(message.Payload, " ")
		if notifier := h.notifiers[name]; notifier != nil && sender != h.instance {
			notifier.Heard.Raise()
		}
	}
}

func (h *Hub) publish(ctx context.Context, channel, name string, notifier *Notifier) {
	ctx = job.Background(ctx)
	for {
		select {
		case <-ctx.Done():
			return
		case <-notifier.unsent:
			_ = kv.Run(ctx, h.redis, func(pipe redis.Pipeliner) { pipe.Publish(ctx, channel, name+" "+h.instance) })
		}
	}
}
