// Package webhook tells the operator's service what happened, in the Standard Webhooks format. Each message is a queued
// event, so it outlives a crash, is retried, and delays no request.
package webhook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	entsite "github.com/tandian/tandian/ent/site"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	secretPrefix = "whsec_"
	// minSecretLength is that of 16 bytes in base64.
	minSecretLength = 22

	// An instance sends workers × callsPerWorker messages of one kind at once.
	workers, callsPerWorker = 8, 8

	timeout     = 30 * time.Second
	maxDelay    = 4 * time.Hour
	giveUpAfter = 4 * 24 * time.Hour
)

// Off in place of a URL makes the site forget that it has a receiver.
const Off = "off"

// Sender sends to one receiver. Without a URL it only queues messages, if the site has a receiver, so that nothing is
// lost that happens in a command or on an instance that lacks the setting.
type Sender struct {
	db        *store.DB
	queue     *event.Queue
	receiver  *receiver
	consumers []string
	// wanted is true while the site has a receiver.
	wanted  atomic.Bool
	pausing sync.Mutex
}

// New returns a Sender. The address is a URL, Off or empty.
func New(ctx context.Context, db *store.DB, queue *event.Queue, address, secret string) (*Sender, error) {
	s := &Sender{db: db, queue: queue}
	if address == "" {
		return s, s.refresh(ctx)
	}
	if address != Off {
		signer, err := newSigner(secret)
		if err != nil {
			return nil, err
		}
		s.receiver = newReceiver(address, signer)
		s.wanted.Store(true)
	}
	return s, db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		return tx.Ent().Site.Update().SetSendsWebhooks(s.wanted.Load()).Exec(ctx)
	})
}

// OnlyQueues reports that the site has a receiver, and this process does not know its URL.
func (s *Sender) OnlyQueues() bool { return s.receiver == nil && s.wanted.Load() }

func (s *Sender) Hooks() feature.Hooks {
	if s.receiver != nil {
		return feature.Hooks{}
	}
	return feature.Hooks{Jobs: []job.Job{{
		Name: "look for a webhook receiver", When: `(SELECT count(*) FROM sites WHERE sends_webhooks) > 0`, Wake: job.NewSignal(),
		Pass: s.refresh, Otherwise: func(time.Time) { s.wanted.Store(false) },
	}}}
}

func (s *Sender) refresh(ctx context.Context) error {
	wanted, err := s.db.Ent().Site.Query().Where(entsite.SendsWebhooks(true)).Exist(ctx)
	if err != nil {
		return fmt.Errorf("reading whether the site sends webhooks: %w", err)
	}
	s.wanted.Store(wanted)
	return nil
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
	options := event.Options{
		Name: "webhook " + name, Workers: workers, CallsPerWorker: callsPerWorker, Timeout: timeout,
		MaxDelay: maxDelay, GiveUpAfter: giveUpAfter, Wanted: s.wanted.Load, Paused: s.isPaused,
	}
	s.consumers = append(s.consumers, options.Name)
	kind.OneByOne(options, func(ctx context.Context, happened event.Occurrence[T]) error {
		body := message{Timestamp: happened.At.UTC()}
		body.Type, body.Data = describe(happened.Item)
		pauseUntil, err := s.receiver.send(ctx, "msg_"+happened.ID, body)
		if pauseUntil.IsZero() {
			return err
		}
		return errors.Join(err, s.pause(ctx, pauseUntil))
	})
}

// Resend ends any pause, queues one more attempt at every message that was given up, and says how many those are.
func (s *Sender) Resend(ctx context.Context) (total int, err error) {
	if err := s.resume(ctx); err != nil {
		return 0, err
	}
	for _, consumer := range s.consumers {
		count, err := s.queue.Resend(ctx, consumer)
		if err != nil {
			return total, fmt.Errorf("queueing the messages of %q: %w", consumer, err)
		}
		total += count
	}
	return total, nil
}
