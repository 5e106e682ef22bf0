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
	bells      map[string]*Bell
	jobs       []job.Job
	beforeSend func(context.Context) error
}

// Bell wakes one job on every instance.
type Bell struct {
	// Heard is raised by an announcement on any instance.
	Heard  job.Signal
	unsent job.Signal
}

// NewHub returns a Hub with no topics.
func NewHub(redis kv.Client) *Hub {
	return &Hub{redis: redis, instance: rand.Text(), bells: map[string]*Bell{}}
}

// BeforeSend sets the check that runs between reading updates and sending them.
// It ends the streams of dead sessions, which must get nothing written after a logout.
func (h *Hub) BeforeSend(check func(context.Context) error) { h.beforeSend = check }

// Jobs send each topic's updates.
func (h *Hub) Jobs() []job.Job { return h.jobs }

// Bell adds a bell, before the Hub runs. Its name is one word.
func (h *Hub) Bell(name string) *Bell {
	h.bells[name] = &Bell{Heard: job.NewSignal(), unsent: job.NewSignal()}
	return h.bells[name]
}

// Announce says that something has been committed. It never blocks.
func (b *Bell) Announce() {
	b.Heard.Raise()
	b.unsent.Raise()
}

// Run carries announcements both ways until ctx ends.
func (h *Hub) Run(ctx context.Context) {
	channel := h.redis.Key("live")
	for name, bell := range h.bells {
		go h.publish(ctx, channel, name, bell)
	}
	// go-redis reconnects and subscribes again by itself.
	subscription := kv.Direct(h.redis).Subscribe(ctx, channel)
	context.AfterFunc(ctx, func() { _ = subscription.Close() })
	for message := range subscription.Channel() {
		name, sender, _ := strings.Cut(message.Payload, " ")
		if bell := h.bells[name]; bell != nil && sender != h.instance {
			bell.Heard.Raise()
		}
	}
}

func (h *Hub) publish(ctx context.Context, channel, name string, bell *Bell) {
	ctx = job.Background(ctx)
	for {
		select {
		case <-ctx.Done():
			return
		case <-bell.unsent:
			_ = kv.Run(ctx, h.redis, func(pipe redis.Pipeliner) { pipe.Publish(ctx, channel, name+" "+h.instance) })
		}
	}
}
