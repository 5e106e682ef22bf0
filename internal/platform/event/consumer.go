package event

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"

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

	defaultTimeout = 7 * time.Second
	// settleTime is the rest of a job's pass, for recording the outcome.
	settleTime = 3 * time.Second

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
	// Workers is how many claims an instance works on at once: one unless given.
	Workers int
	// CallsPerWorker is how many items of a OneByOne consumer a worker claims, and handles at once: one unless given.
	// They share their transactions, so that many slow calls need few connections.
	CallsPerWorker int
	// Timeout bounds a call: at seven seconds unless given.
	Timeout time.Duration
	// MaxDelay caps the wait between attempts, which doubles from one second:
	// at one minute unless given.
	MaxDelay time.Duration
	// GiveUpAfter is the age at which failing work is set aside for Queue.Resend.
	// Unless given, the work is tried for ever.
	GiveUpAfter time.Duration
	// Wanted, if set, says whether events are queued for the consumer at all.
	Wanted func() bool
	// Paused, if set, is asked before each claim. The work waits while it is true, or fails.
	Paused func(context.Context) (bool, error)
}

// consumer claims its rows, handles them, and deletes or reschedules them.
type consumer struct {
	Options
	db                      *store.DB
	itemsPerRow, rowsAtOnce int
	// oneByOne gives each row a call of its own.
	oneByOne bool
	handle   func(context.Context, []*ent.Event) error
	due      job.Signal
}

// outcome is how one call of the handler ended.
type outcome struct {
	rows []*ent.Event
	err  error
}

// work handles one claim. It returns a handler's error, for the log.
func (c *consumer) work(ctx context.Context) error {
	if c.Paused != nil {
		if paused, err := c.Paused(ctx); paused || err != nil {
			return err
		}
	}
	rows, err := c.claim(ctx)
	if err != nil || len(rows) == 0 {
		return err
	}
	if len(rows) == c.rowsAtOnce || rows[0].Attempts > 0 {
		c.due.Raise() // more may be waiting
	}
	outcomes := c.call(ctx, rows)
	err = c.settle(ctx, outcomes)

	var failure error
	for _, o := range outcomes {
		if errors.Is(o.err, ErrUnfinished) {
			c.due.Raise()
		} else if o.err != nil {
			failure = o.err
		}
	}
	return errors.Join(failure, err)
}

// call runs the handler on all the rows together, or on each of them at the same time.
func (c *consumer) call(ctx context.Context, rows []*ent.Event) []outcome {
	ctx, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	groups := [][]*ent.Event{rows}
	if c.oneByOne {
		groups = lo.Chunk(rows, 1)
	}
	return parallel.Map(groups, func(group []*ent.Event, _ int) outcome {
		err := job.Safely(ctx, func(ctx context.Context) error { return c.handle(ctx, group) })
		return outcome{rows: group, err: err}
	})
}

// settle deletes the rows that are done, and reschedules the others.
func (c *consumer) settle(ctx context.Context, outcomes []outcome) error {
	return c.tx(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
		var done []*ent.Event
		for _, o := range outcomes {
			switch {
			case o.err == nil:
				done = append(done, o.rows...)
			case errors.Is(o.err, ErrUnfinished):
				err = update(tx, o.rows).SetDueAt(time.Now().UnixMicro()).SetAttempts(0).Exec(ctx)
			default:
				err = c.retryLater(ctx, tx, o.rows)
			}
			if err != nil {
				return err
			}
		}
		return remove(ctx, tx, done)
	})
}

// tx keeps a long Timeout from the database, since a shutdown waits for transactions.
func (c *consumer) tx(ctx context.Context, write func(context.Context, *store.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, job.PassTimeout)
	defer cancel()
	return c.db.Tx(ctx, write)
}

// claim takes the rows that have been due longest, by making them due again just after the pass must have ended.
// In a batch, a row that has been tried before comes alone, so that a bad one fails no others twice.
func (c *consumer) claim(ctx context.Context) (rows []*ent.Event, err error) {
	err = c.tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		now := time.Now()
		rows, err = tx.Ent().Event.Query().
			Where(entevent.Consumer(c.Name), entevent.DueAtLTE(now.UnixMicro()), store.SkipLocked).
			Order(entevent.ByDueAt()).Limit(c.rowsAtOnce).All(ctx)
		if err != nil || len(rows) == 0 {
			return err
		}
		switch {
		case c.oneByOne:
		case rows[0].Attempts > 0:
			rows = rows[:1]
		default:
			rows = slices.DeleteFunc(rows, func(row *ent.Event) bool { return row.Attempts > 0 })
		}
		claimedUntil := now.Add(c.Timeout + settleTime + time.Second)
		return update(tx, rows).SetDueAt(claimedUntil.UnixMicro()).AddAttempts(1).Exec(ctx)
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
	// The jitter spreads out the rows that failed together.
	dueAt := time.Now().Add(delay + rand.N(delay/4)).UnixMicro()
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
