package outbox

import (
	"context"
	"time"

	"github.com/samber/lo"

	entoutboxentry "github.com/tandian/tandian/ent/outboxentry"
	"github.com/tandian/tandian/internal/platform/store"
)

const awaitPoll = 40 * time.Millisecond

// seenEntry is an entry, and a time by which it was committed.
type seenEntry struct {
	id int64
	at time.Time
}

// invalidate deletes a committed entry's keys, or else leaves the entry for AwaitReplay.
func (w *Writer) invalidate(ctx context.Context, entry int64, keys []string) {
	committed := time.Now()
	err := w.delete(ctx, keys)
	w.mu.Lock()
	defer w.mu.Unlock()
	if err == nil {
		w.done = append(w.done, entry)
		return
	}
	w.failed.id = max(w.failed.id, entry)
	w.failed.at = lo.Latest(w.failed.at, committed)
}

// delete marks Redis as down if the keys cannot be deleted, since it might still answer reads with the stale values.
func (w *Writer) delete(ctx context.Context, keys []string) error {
	err := w.drop(context.WithoutCancel(ctx), keys...)
	if err != nil && !w.redis.IsDown() {
		// One reply was slow, or one connection was lost.
		err = w.drop(context.WithoutCancel(ctx), keys...)
	}
	if err != nil {
		w.redis.MarkDown(err)
	}
	return err
}

// AwaitReplay must be called before a write is answered, so that its writer reads it on any instance. If this instance
// has failed to delete keys, it waits for one that still has Redis to do so. It stops as soon as the outbox holds an
// abandoned entry, since no instance then reads from Redis. So when Redis is down for all, only the writes of the first
// moments wait.
func (w *Writer) AwaitReplay() {
	w.mu.Lock()
	failed := w.failed
	w.mu.Unlock()
	// By this deadline, every instance has either replayed the entry or stopped reading Redis.
	deadline := failed.at.Add(trust)
	if time.Now().After(deadline) {
		return
	}
	ctx, cancel := context.WithDeadline(context.Background(), deadline)
	defer cancel()
	for ; ctx.Err() == nil; time.Sleep(awaitPoll) {
		asked := time.Now()
		oldest, err := store.Found(w.db.Ent().OutboxEntry.Query().Order(entoutboxentry.ByID()).First(ctx))
		if err != nil {
			continue
		}
		if oldest == nil || oldest.ID > failed.id {
			return
		}
		if abandoned := asked.Sub(w.firstSeen(oldest.ID)) > trust; abandoned {
			return
		}
	}
}

// firstSeen returns since when an entry has been known as the oldest.
func (w *Writer) firstSeen(oldest int64) time.Time {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.oldest.id != oldest {
		w.oldest = seenEntry{id: oldest, at: time.Now()}
	}
	return w.oldest.at
}
