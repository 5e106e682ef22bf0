// Package outbox keeps Redis from outliving a write. A transaction records the
// keys that it makes stale; the request deletes them before it answers, and a
// job deletes them if the request could not. An instance whose job has fallen
// behind stops reading Redis, so no instance can miss an answered write.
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
	grace = 500 * time.Millisecond
	// trust is how long an instance reads Redis after a moment whose entries are all known to be done.
	trust       = 3 * time.Second
	replayBatch = 200
)

// Drop deletes keys from Redis, and from the memory of every instance.
type Drop func(ctx context.Context, keys ...string) error

// Writer runs the transactions that change what Redis copies.
type Writer struct {
	db    *store.DB
	redis kv.Client
	drop  Drop

	// watched belongs to the job.
	watched sighting

	mu   sync.Mutex
	done []int64
	// doneUpTo is the latest moment whose entries are all known to be done.
	doneUpTo time.Time
	// oldest is the first entry of the outbox, as the writers that wait for a replay first saw it.
	oldest seenEntry
	// failed is the last entry whose keys this instance could not delete.
	failed seenEntry
}

// sighting is entries that were in the outbox at a time. Ages are measured from it, and not from the entries' own
// times, so that the instances' clocks need not agree.
type sighting struct {
	ids []int64
	at  time.Time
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
func New(db *store.DB, redis kv.Client, drop Drop) *Writer {
	return &Writer{db: db, redis: redis, drop: drop}
}

// Tx runs write in a transaction, which may be more than once.
func (w *Writer) Tx(ctx context.Context, write func(context.Context, *Tx) error) error {
	finish, err := w.Commit(ctx, write)
	if err == nil {
		finish()
	}
	return err
}

// Commit is Tx for a worker that goes on to its next transaction without waiting for Redis. finish drops the keys, and
// must have returned before the write is answered.
func (w *Writer) Commit(ctx context.Context, write func(context.Context, *Tx) error) (finish func(), err error) {
	var (
		tx    *Tx
		entry *ent.OutboxEntry
	)
	err = w.db.Tx(ctx, func(ctx context.Context, inner *store.Tx) (err error) {
		tx, entry = &Tx{Tx: inner}, nil
		if err := write(ctx, tx); err != nil || len(tx.stale) == 0 {
			return err
		}
		tx.stale = lo.Uniq(tx.stale)
		entry, err = tx.Ent().OutboxEntry.Create().
			SetStaleKeys(strings.Join(tx.stale, " ")).SetCreatedAt(time.Now().UnixMicro()).Save(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return func() {
		if entry != nil {
			w.invalidate(ctx, entry.ID, tx.stale)
		}
		for _, then := range tx.afterCommit {
			then()
		}
	}, nil
}

// Result is Writer.Tx for a write that gives a value. The value is zero unless the transaction commits.
func Result[T any](ctx context.Context, w *Writer, write func(context.Context, *Tx) (T, error)) (T, error) {
	var result, none T
	err := w.Tx(ctx, func(ctx context.Context, tx *Tx) (err error) {
		result, err = write(ctx, tx)
		return err
	})
	if err != nil {
		return none, err
	}
	return result, nil
}

// Job clears finished entries, replays abandoned ones, and brings Redis back
// into use after an outage.
func (w *Writer) Job() job.Job {
	wake := job.NewSignal()
	return job.Job{
		Name: "outbox", When: `(SELECT min(id) FROM outbox_entries) IS NOT NULL`, Wake: wake, Pass: w.pass,
		Otherwise: func(emptyAt time.Time) {
			if w.extendTrust(emptyAt); !w.redis.IsCurrent() {
				wake.Raise()
			}
		},
	}
}

func (w *Writer) pass(ctx context.Context) error {
	w.mu.Lock()
	done := w.done
	w.done = nil
	w.mu.Unlock()
	if err := w.clear(ctx, done); err != nil {
		return err
	}
	if !w.redis.IsCurrent() {
		return w.Resume(ctx)
	}
	return w.watch(ctx)
}

// watch waits for the entries that it last saw to be done, or replays them once their grace is over. It then extends
// the trust in Redis.
func (w *Writer) watch(ctx context.Context) (err error) {
	now := sighting{at: time.Now()}
	if now.ids, err = w.db.Ent().OutboxEntry.Query().IDs(ctx); err != nil {
		return err
	}
	if lo.Some(now.ids, w.watched.ids) {
		if time.Since(w.watched.at) < grace {
			return nil
		}
		if err := w.Drain(ctx); err != nil {
			return err
		}
		now.ids = nil
	}
	doneUpTo := w.watched.at
	if len(now.ids) == 0 {
		doneUpTo = now.at
	}
	w.watched = now
	w.extendTrust(doneUpTo)
	return nil
}

// extendTrust does nothing once the trust has run out. Writers may then have stopped waiting, and only catchUp is sure
// to find their entries.
func (w *Writer) extendTrust(doneUpTo time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.redis.IsCurrent() && doneUpTo.After(w.doneUpTo) {
		w.doneUpTo = doneUpTo
		w.redis.TrustUntil(doneUpTo.Add(trust))
	}
}

// Resume has the instance read Redis, if that takes writes, until the trust runs out. It must not run beside the Job.
func (w *Writer) Resume(ctx context.Context) error {
	w.redis.TrustUntil(time.Time{})
	return w.redis.Recover(ctx, w.catchUp)
}

// catchUp replays everything before Redis is read. A writer that saw an abandoned entry during the first pass did not
// wait, and the second pass finds its entry.
func (w *Writer) catchUp(ctx context.Context) error {
	if err := w.Drain(ctx); err != nil {
		return err
	}
	began := time.Now()
	if err := w.Drain(ctx); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watched, w.doneUpTo = sighting{at: began}, began
	w.redis.TrustUntil(began.Add(trust))
	return nil
}

// Drain replays every entry.
func (w *Writer) Drain(ctx context.Context) error {
	for {
		entries, err := w.db.Ent().OutboxEntry.Query().Order(entoutboxentry.ByID()).Limit(replayBatch).All(ctx)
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
	_, err := w.db.Write(ctx, `DELETE FROM outbox_entries WHERE id = ANY($1)`, entries)
	return err
}

// Lag is the age of the oldest entry.
func (w *Writer) Lag(ctx context.Context) (time.Duration, error) {
	oldest, err := store.Found(w.db.Ent().OutboxEntry.Query().Order(entoutboxentry.ByID()).First(ctx))
	if oldest == nil {
		return 0, err
	}
	return time.Since(time.UnixMicro(oldest.CreatedAt)), nil
}
