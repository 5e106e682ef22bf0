// Package event is the one way to say that something happened. A transaction
// records an event beside its rows, and other features consume it. The feature
// that records an event never imports those that consume it.
package event

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Kind is one thing that can happen, described by a T. A T is stored as JSON, so
// it holds IDs and no one's text. Consumers are added before the server starts.
type Kind[T any] struct {
	queue   *Queue
	inlined []func(context.Context, *outbox.Tx, []T) error
	queued  []*consumer
}

// NewKind returns a Kind with no consumers.
func NewKind[T any](queue *Queue) *Kind[T] { return &Kind[T]{queue: queue} }

// Record says that the items happened, if tx commits.
func (k *Kind[T]) Record(ctx context.Context, tx *outbox.Tx, items ...T) error {
	return k.RecordAt(ctx, tx, time.Now(), items...)
}

// RecordAt is Record for what will happen at a known time, such as a sale's
// opening. Queued consumers get the items no earlier than that.
func (k *Kind[T]) RecordAt(ctx context.Context, tx *outbox.Tx, at time.Time, items ...T) error {
	if len(items) == 0 {
		return nil
	}
	for _, handle := range k.inlined {
		if err := handle(ctx, tx, items); err != nil {
			return err
		}
	}
	var rows []*ent.EventCreate
	for _, c := range k.queued {
		if c.Wanted != nil && !c.Wanted() {
			continue
		}
		for chunk := range slices.Chunk(items, c.itemsPerRow) {
			text, err := json.Marshal(chunk)
			if err != nil {
				return fmt.Errorf("recording an event for %s: %w", c.Name, err)
			}
			rows = append(rows, tx.Ent().Event.Create().SetConsumer(c.Name).SetItems(string(text)).
				SetOccurredAt(at.UnixMicro()).SetDueAt(at.UnixMicro()))
		}
	}
	return insert(ctx, tx.Tx, rows)
}

// Inline adds a consumer that runs inside the recording transaction, and whose
// error fails it. It is for short work that must hold as soon as the write does.
func (k *Kind[T]) Inline(handle func(ctx context.Context, tx *outbox.Tx, items []T) error) {
	k.inlined = append(k.inlined, handle)
}

// InBatches adds a queued consumer that takes many items at a time. It gets each
// item at least once and in no set order, so it should act on what SQL holds now.
func (k *Kind[T]) InBatches(options Options, handle func(ctx context.Context, items []T) error) {
	c := &consumer{Options: options, itemsPerRow: batchItemsPerRow, rowsAtOnce: batchRows}
	k.add(c, func(ctx context.Context, _ *ent.Event, items []T) error {
		return handle(ctx, items)
	})
}

// Occurrence is one item, as a consumer that takes them singly gets it.
type Occurrence[T any] struct {
	// ID is the same at each attempt, and differs for every other item.
	ID   string
	At   time.Time
	Item T
}

// OneByOne is InBatches for slow work, such as calling another service or a long purge.
func (k *Kind[T]) OneByOne(options Options, handle func(context.Context, Occurrence[T]) error) {
	c := &consumer{Options: options, itemsPerRow: 1, rowsAtOnce: max(1, options.CallsPerWorker), oneByOne: true}
	k.add(c, func(ctx context.Context, row *ent.Event, items []T) error {
		// With the time in it, an ID is not used again after a backup is restored.
		id := fmt.Sprintf("%x_%x", row.OccurredAt, row.ID)
		return handle(ctx, Occurrence[T]{ID: id, At: time.UnixMicro(row.OccurredAt), Item: items[0]})
	})
}

func (k *Kind[T]) add(c *consumer, handle func(context.Context, *ent.Event, []T) error) {
	c.db, c.due = k.queue.db, job.NewSignal()
	c.Timeout = cmp.Or(c.Timeout, defaultTimeout)
	c.handle = func(ctx context.Context, rows []*ent.Event) error {
		items, err := itemsOf[T](rows)
		if err != nil {
			return err
		}
		return handle(ctx, rows[0], items)
	}
	k.queued = append(k.queued, c)
	k.queue.add(c)
}

func itemsOf[T any](rows []*ent.Event) ([]T, error) {
	lists := make([][]T, len(rows))
	for i, row := range rows {
		if err := json.Unmarshal([]byte(row.Items), &lists[i]); err != nil {
			return nil, fmt.Errorf("reading event %d: %w", row.ID, err)
		}
	}
	return slices.Concat(lists...), nil
}

func insert(ctx context.Context, tx *store.Tx, rows []*ent.EventCreate) error {
	// A statement has room for only so many parameters.
	for chunk := range slices.Chunk(rows, 1000) {
		if err := tx.Ent().Event.CreateBulk(chunk...).Exec(ctx); err != nil {
			return fmt.Errorf("recording events: %w", err)
		}
	}
	return nil
}
