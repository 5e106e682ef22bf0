// Package webhook tells the operator's service what happened, in the Standard Webhooks format. Each message is a queued
// event, so it outlives a crash, is retried, and delays no request.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/tandian/tandian/internal/platform/event"
)

const (
	secretPrefix = "whsec_"
	// minSecretLength is that of 16 bytes in base64.
	minSecretLength = 22

	// workers is how many messages of one kind an instance sends at once.
	workers     = 4
	timeout     = 5 * time.Second
	maxDelay    = time.Hour
	giveUpAfter = 24 * time.Hour
)

// Sender sends to one receiver or, without a URL, to none.
type Sender struct {
	queue     *event.Queue
	receiver  *receiver
	consumers []string
}

// New returns a Sender. With an empty address it queues nothing.
func New(queue *event.Queue, address, secret string) (*Sender, error) {
	if address == "" {
		return &Sender{queue: queue}, nil
	}
	signer, err := newSigner(secret)
	if err != nil {
		return nil, err
	}
	return &Sender{queue: queue, receiver: newReceiver(address, signer)}, nil
}

// CheckSecret refuses a secret that a receiver's library could not use, or that is easy to guess.
func CheckSecret(secret string) error {
	_, err := newSigner(secret)
	return err
}

func newSigner(secret string) (*standardwebhooks.Webhook, error) {
	key, prefixed := strings.CutPrefix(secret, secretPrefix)
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil || !prefixed || len(strings.TrimRight(key, "=")) < minSecretLength {
		return nil, errors.New("must be whsec_ and at least 16 bytes in base64; make one with: echo whsec_$(openssl rand -base64 32)")
	}
	return signer, nil
}

// Forward sends a message for each event of a kind, before the server starts. describe gives its type, such as
// "order.paid", and the API's ID of its subject. The name is stored with waiting messages, so it must not change.
func Forward[T any](s *Sender, kind *event.Kind[T], name string, describe func(item T) (eventType, id string)) {
	ForwardData(s, kind, name, func(item T) (string, Data) {
		eventType, id := describe(item)
		return eventType, Data{ID: id}
	})
}

// ForwardData is Forward for a message that says more than an ID.
func ForwardData[T any](s *Sender, kind *event.Kind[T], name string, describe func(item T) (eventType string, data Data)) {
	options := event.Options{Name: "webhook " + name, Workers: workers, MaxDelay: maxDelay, GiveUpAfter: giveUpAfter}
	s.consumers = append(s.consumers, options.Name)
	if s.receiver == nil {
		return
	}
	kind.OneByOne(options, func(ctx context.Context, happened event.Occurrence[T]) error {
		body := message{Timestamp: happened.At.UTC()}
		body.Type, body.Data = describe(happened.Item)
		return s.receiver.send(ctx, "msg_"+happened.ID, body)
	})
}

// Resend queues one more attempt at every message that was given up, and says how many those are.
func (s *Sender) Resend(ctx context.Context) (total int, err error) {
	for _, consumer := range s.consumers {
		count, err := s.queue.Resend(ctx, consumer)
		if err != nil {
			return total, fmt.Errorf("queueing the messages of %q: %w", consumer, err)
		}
		total += count
	}
	return total, nil
}
