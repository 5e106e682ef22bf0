package event

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tandian/tandian/ent"
	entevent "github.com/tandian/tandian/ent/event"
	"github.com/tandian/tandian/ent/predicate"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	batchItemsPerRow = 500
	batchRows        = 50

	// handleTimeout leaves the rest of a job's pass for recording the outcome.
	handleTimeout = 7 * time.Second
	// claimLife is how long a crashed instance's work waits for another instance.
	claimLife = job.PassTimeout + time.Second

	firstDelay      = time.Second
	defaultMaxDelay = time.Minute
)

// ErrUnfinished is returned by a consumer that has done one step of a long piece
// of work. It is called again at once, and that counts as no failure.
var ErrUnfinished = errors.New("there is more to do")

// Options describe a queued consumer.
type Options struct {
	// Name is stored with the consumer's waiting work, so it must not change.
	Name string
	// Workers is how many calls run at once on an instance: one unless given.
	Workers int
	// MaxDelay caps the wait between attempts, which doubles from one second:
	// at one minute unless given.
	MaxDelay time.Duration
	// GiveUpAfter is the age at which failing work is set aside for Queue.Resend.
	// Unless given, the work is tried for ever.
	GiveUpAfter time.Duration
}

// consumer claims its rows, handles them, and deletes or reschedules them.
type consumer struct {
	Options
	db                      *store.DB
	itemsPerRow, rowsAtOnce int
	handle                  func(context.Context, []*ent.Event) error
	due                     job.Signal
}

// work handles one claim. It returns a handler's error, for the log.
func (c *consumer) work(ctx context.Context) error {
	rows, err := c.claim(ctx)
	if err != nil || len(rows) == 0 {
		return err
	}
	if len(rows) == c.rowsAtOnce || rows[0].Attempts > 0 {
		c.due.Raise() // more may be waiting
	}
	handling, cancel := context.WithTimeout(ctx, handleTimeout)
	defer cancel()
	failure := job.Safely(handling, func(ctx context.Context) error { return c.handle(ctx, rows) })

	err = c.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		switch {
		case failure == nil:
			return remove(ctx, tx, rows)
		case errors.Is(failure, ErrUnfinished):
			return update(tx, rows).SetDueAt(time.Now().UnixMicro()).SetAttempts(0).Exec(ctx)
		default:
			return c.retryLater(ctx, tx, rows)
		}
	})
	if errors.Is(failure, ErrUnfinished) {
		c.due.Raise()
		return err
	}
	return errors.Join(failure, err)
}

// claim takes the rows that have been due longest, by making them due again after claimLife. A row that has been tried
// before comes alone, so that a bad one fails no others twice.
func (c *consumer) claim(ctx context.Context) (rows []*ent.Event, err error) {
	err = c.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		now := time.Now()
		rows, err = tx.Ent().Event.Query().
			Where(entevent.Consumer(c.Name), entevent.DueAtLTE(now.UnixMicro()), store.SkipLocked).
			Order(entevent.ByDueAt()).Limit(c.rowsAtOnce).All(ctx)
		if err != nil || len(rows) == 0 {
			return err
		}
		if rows[0].Attempts > 0 {
			rows = rows[:1]
		} else {
			rows = slices.DeleteFunc(rows, func(row *ent.Event) bool { return row.Attempts > 0 })
		}
		return update(tx, rows).SetDueAt(now.Add(claimLife).UnixMicro()).AddAttempts(1).Exec(ctx)
	})
	if err != nil {
		return nil, fmt.Errorf("claiming events: %w", err)
	}
	return rows, nil
}

// retryLater reschedules failed rows. A row that failed alone and holds several
// items becomes a row for each, so that one bad item holds up no other.
func (c *consumer) retryLater(ctx context.Context, tx *store.Tx, rows []*ent.Event) error {
	first := rows[0]
	delay := min(firstDelay<<min(first.Attempts, 20), cmp.Or(c.MaxDelay, defaultMaxDelay))
	dueAt := time.Now().Add(delay).UnixMicro()
	if items, _ := itemsOf[json.RawMessage](rows); len(rows) == 1 && len(items) > 1 {
		parts := slice.Map(items, func(item json.RawMessage) *ent.EventCreate {
			return tx.Ent().Event.Create().SetConsumer(c.Name).SetItems("[" + string(item) + "]").
				SetOccurredAt(first.OccurredAt).SetDueAt(dueAt).SetAttempts(first.Attempts + 1)
		})
		return errors.Join(insert(ctx, tx, parts), remove(ctx, tx, rows))
	}
	if c.GiveUpAfter > 0 && time.Since(time.UnixMicro(first.OccurredAt)) > c.GiveUpAfter {
		return update(tx, rows).ClearDueAt().Exec(ctx)
	}
	return update(tx, rows).SetDueAt(dueAt).Exec(ctx)
}

func update(tx *store.Tx, rows []*ent.Event) *ent.EventUpdate {
	return tx.Ent().Event.Update().Where(among(rows))
}

func remove(ctx context.Context, tx *store.Tx, rows []*ent.Event) error {
	_, err := tx.Ent().Event.Delete().Where(among(rows)).Exec(ctx)
	return err
}

func among(rows []*ent.Event) predicate.Event {
	return store.In(entevent.FieldID, slice.Map(rows, func(row *ent.Event) int64 { return row.ID }))
}
