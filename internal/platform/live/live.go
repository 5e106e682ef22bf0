// Package live tells every instance that something changed in SQL. A message
// carries no data and may be lost, since listeners also poll.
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

// Poll is how late a listener is when a message is lost.
const Poll = 500 * time.Millisecond

// Bus is one instance's end of the site's channel.
type Bus struct {
	redis    *kv.Client
	instance string
	topics   map[string]*Topic
}

// Topic is one kind of change, with one listener on each instance.
type Topic struct {
	// Heard is raised by an announcement on any instance.
	Heard  job.Signal
	unsent job.Signal
}

// NewBus returns a Bus with no topics.
func NewBus(redis *kv.Client) *Bus {
	return &Bus{redis: redis, instance: rand.Text(), topics: map[string]*Topic{}}
}

// Topic adds a topic, before the Bus runs.
func (b *Bus) Topic(name string) *Topic {
	b.topics[name] = &Topic{Heard: job.NewSignal(), unsent: job.NewSignal()}
	return b.topics[name]
}

// Announce never blocks.
func (t *Topic) Announce() {
	t.Heard.Raise()
	t.unsent.Raise()
}

// Run carries announcements both ways until ctx ends.
func (b *Bus) Run(ctx context.Context) {
	channel := b.redis.Key("live")
	for name, topic := range b.topics {
		go b.send(ctx, channel, name, topic)
	}
	// go-redis reconnects and subscribes again by itself.
	subscription := b.redis.Direct().Subscribe(ctx, channel)
	context.AfterFunc(ctx, func() { _ = subscription.Close() })
	for message := range subscription.Channel() {
		name, sender, _ := strings.Cut(message.Payload, " ")
		if topic := b.topics[name]; topic != nil && sender != b.instance {
			topic.Heard.Raise()
		}
	}
}

func (b *Bus) send(ctx context.Context, channel, name string, topic *Topic) {
	ctx = job.Background(ctx)
	for {
		select {
		case <-ctx.Done():
			return
		case <-topic.unsent:
			_ = b.redis.Run(ctx, func(pipe redis.Pipeliner) { pipe.Publish(ctx, channel, name+" "+b.instance) })
		}
	}
}
