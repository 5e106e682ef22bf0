// Package outbox keeps Redis from outliving a write. A transaction records the
// keys that it makes stale; the request deletes them before it answers, and a
// job deletes them if the request could not.
package outbox

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entoutboxentry "github.com/tandian/tandian/ent/outboxentry"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// grace is how long an entry is left to the request that wrote it.
	grace       = 500 * time.Millisecond
	replayBatch = 200
)

// Writer runs the transactions that change what Redis copies.
type Writer struct {
	db    *store.DB
	redis kv.Client

	mu   sync.Mutex
	done []int64
}

// Tx is a transaction that can name stale keys.
type Tx struct {
	*store.Tx
	stale       []string
	afterCommit []func()
}

// Drop has the keys deleted once the transaction commits.
func (tx *Tx) Drop(keys ...string) { tx.stale = append(tx.stale, keys...) }

// AfterCommit has then called once the transaction has committed and its keys are dropped.
func (tx *Tx) AfterCommit(then func()) { tx.afterCommit = append(tx.afterCommit, then) }

// New returns a Writer. Its entries are cleared only while its Job runs.
func New(db *store.DB, redis kv.Client) *Writer { return &Writer{db: db, redis: redis} }

// Tx runs write in a transaction, which may be more than once.
func (w *Writer) Tx(ctx context.Context, write func(context.Context, *Tx) error) error {
	var (
		tx    *Tx
		entry *ent.OutboxEntry
	)
	err := w.db.Tx(ctx, func(ctx context.Context, inner *store.Tx) (err error) {
		tx, entry = &Tx{Tx: inner}, nil
		if err := write(ctx, tx); err != nil || len(tx.stale) == 0 {
			return err
		}
		tx.stale = lo.Uniq(tx.stale)
		entry, err = tx.Ent().OutboxEntry.Create().
			SetStaleKeys(strings.Join(tx.stale, " ")).SetCreatedAt(w.entryTime().UnixMicro()).Save(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if entry != nil {
		w.invalidate(ctx, entry, tx.stale)
	}
	for _, then := range tx.afterCommit {
		then()
	}
	return nil
}

// Job clears finished entries, replays abandoned ones, and brings Redis back
// into use after an outage.
func (w *Writer) Job() job.Job {
	return job.Job{Name: "outbox", Every: 250 * time.Millisecond, Pass: func(ctx context.Context) error {
		w.mu.Lock()
		done := w.done
		w.done = nil
		w.mu.Unlock()
		if err := w.clear(ctx, done); err != nil {
			return err
		}
		if !w.redis.IsCurrent() {
			return w.redis.Recover(ctx, w.catchUp)
		}
		return w.replay(ctx, time.Now().Add(-grace))
	}}
}

// Drain replays every entry, also those of instances whose clocks run ahead.
func (w *Writer) Drain(ctx context.Context) error { return w.replay(ctx, time.Now().Add(time.Hour)) }

func (w *Writer) replay(ctx context.Context, before time.Time) error {
	for {
		entries, err := w.db.Ent().OutboxEntry.Query().Where(entoutboxentry.CreatedAtLT(before.UnixMicro())).
			Order(entoutboxentry.ByID()).Limit(replayBatch).All(ctx)
		if err != nil || len(entries) == 0 {
			return err
		}
		stale := lo.Union(slice.Map(entries, func(e *ent.OutboxEntry) []string { return strings.Fields(e.StaleKeys) })...)
		for keys := range slices.Chunk(stale, 5000) {
			if err := w.delete(ctx, keys); err != nil {
				return err
			}
		}
		err = w.clear(ctx, slice.Map(entries, func(e *ent.OutboxEntry) int64 { return e.ID }))
		if err != nil || len(entries) < replayBatch {
			return err
		}
	}
}

func (w *Writer) clear(ctx context.Context, entries []int64) error {
	if len(entries) == 0 {
		return nil
	}
	return w.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Ent().OutboxEntry.Delete().Where(store.In(entoutboxentry.FieldID, entries)).Exec(ctx)
		return err
	})
}

// Lag is the age of the oldest entry.
func (w *Writer) Lag(ctx context.Context) (time.Duration, error) {
	oldest, err := store.Found(w.db.Ent().OutboxEntry.Query().Order(entoutboxentry.ByID()).First(ctx))
	if oldest == nil {
		return 0, err
	}
	return time.Since(time.UnixMicro(oldest.CreatedAt)), nil
}
