package outbox

import (
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	entoutboxentry "github.com/tandian/tandian/ent/outboxentry"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// abandoned is the age by which any instance that uses Redis would have replayed an entry.
	abandoned = grace + time.Second
	awaitPoll = 40 * time.Millisecond
)

// entryTime dates a new entry. While Redis is down the request cannot delete the keys itself, so the entry is
// backdated, and another instance may replay it at once.
func (w *Writer) entryTime() time.Time {
	if w.redis.IsDown() {
		return time.Now().Add(-grace)
	}
	return time.Now()
}

// invalidate deletes a committed entry's keys, so that its writer reads the write on any instance.
func (w *Writer) invalidate(ctx context.Context, entry *ent.OutboxEntry, keys []string) {
	if w.delete(ctx, keys) != nil {
		w.awaitReplay(ctx, entry)
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.done = append(w.done, entry.ID)
}

// delete marks Redis as down if the keys cannot be deleted, since it might still answer reads with the stale values.
func (w *Writer) delete(ctx context.Context, keys []string) error {
	err := w.redis.Delete(context.WithoutCancel(ctx), keys...)
	if err != nil && !w.redis.IsDown() {
		// One reply was slow, or one connection was lost.
		err = w.redis.Delete(context.WithoutCancel(ctx), keys...)
	}
	if err != nil {
		w.redis.MarkDown(err)
	}
	return err
}

// awaitReplay waits for an instance that still has Redis to delete the keys. It stops as soon as the outbox holds
// an abandoned entry, since no instance then reads from Redis. So when Redis is down for all, only the writes of
// the first moments wait.
func (w *Writer) awaitReplay(ctx context.Context, entry *ent.OutboxEntry) {
	ctx, cancel := context.WithTimeout(ctx, abandoned)
	defer cancel()
	for {
		// Entries are replayed in order, so this one is done once none up to it is left.
		oldest, _ := store.Found(w.db.Ent().OutboxEntry.Query().
			Where(entoutboxentry.IDLTE(entry.ID)).Order(entoutboxentry.ByID()).First(ctx))
		// The write is committed, so an error here ends the wait and not the request.
		if oldest == nil || time.Since(time.UnixMicro(oldest.CreatedAt)) > abandoned {
			return
		}
		time.Sleep(awaitPoll)
	}
}

// catchUp replays everything before Redis is read again. A writer that saw an abandoned entry during the first pass
// did not wait, and the second pass finds its entry.
func (w *Writer) catchUp(ctx context.Context) error {
	if err := w.Drain(ctx); err != nil {
		return err
	}
	return w.Drain(ctx)
}
