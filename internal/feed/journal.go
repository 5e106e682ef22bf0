package feed

import (
	"context"
	"time"

	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Kind is the API's FeedEventKind.
type Kind string

// Only the first three are journalled.
const (
	Published Kind = "PUBLISHED"
	Edited    Kind = "EDITED"
	Deleted   Kind = "DELETED"
	Reset     Kind = "RESET"
)

const (
	// largeAuthor is the number of followers past which a blog is merged in by
	// its readers instead of pushed. docs/performance.md has the measurement.
	largeAuthor = 1000
	maxUnpushed = 512
	eventLife   = time.Hour
)

// Tick takes the next score: the time in microseconds, or the last score plus
// one. It locks the clock until tx ends, so scores rise in commit order and no
// blog appears behind a cursor. Call it as late as possible.
func (s *Service) Tick(ctx context.Context, tx *outbox.Tx) (int64, error) {
	tx.Drop(s.unpushed.Key(cache.Only))
	return store.SelectOne[int64](ctx, tx, `
		INSERT INTO feed_clocks (id, score) VALUES (1, $1)
		ON CONFLICT (id) DO UPDATE SET score = GREATEST(feed_clocks.score + 1, excluded.score) RETURNING score`, time.Now().UnixMicro())
}

// Record journals a change to a blog, at a score from Tick. Call Announce after the commit.
func (s *Service) Record(ctx context.Context, tx *outbox.Tx, score int64, kind Kind, blogID, authorID int64) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO feed_events (id, kind, blog_id, author_id, large_author, pushed)
		SELECT $1, $2, $3, id, follower_count > $5, $6 FROM users WHERE id = $4`,
		score, string(kind), blogID, authorID, largeAuthor, kind != Published)
	return err
}

// Announce has recorded changes pushed and sent now, and not at the next poll.
func (s *Service) Announce() {
	s.changes.Announce()
	s.pushDue.Raise()
}

func (s *Service) head(ctx context.Context) (int64, error) {
	return store.SelectOne[int64](ctx, s.db, `SELECT score FROM feed_clocks`)
}

// unpushed is the publications that inboxes may lack: those of large authors,
// and those whose push has not finished. Readers merge them in.
type unpushed struct {
	// Head is the latest score.
	Head    int64   `json:"h"`
	Entries []entry `json:"e"`
	// Floor is the newest publication that did not fit. Older inboxes are void.
	Floor int64 `json:"f"`
}

func (s *Service) loadUnpushed(ctx context.Context) (list unpushed, err error) {
	if list.Head, err = s.head(ctx); err != nil {
		return list, err
	}
	// Every inbox that is still alive was built after the older ones.
	horizon := time.Now().Add(-kv.MaxTTL - time.Minute).UnixMicro()
	list.Entries, err = store.Select[entry](ctx, s.db, `
		SELECT id AS score, blog_id AS blog, author_id AS author FROM feed_events
		WHERE NOT pushed AND id > $1 AND id <= $2 ORDER BY id DESC LIMIT $3`, horizon, list.Head, maxUnpushed+1)
	if len(list.Entries) > maxUnpushed {
		list.Entries, list.Floor = list.Entries[:maxUnpushed], list.Entries[maxUnpushed].Score
	}
	return list, err
}

func (s *Service) prune(ctx context.Context) error {
	return s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Exec(ctx, `DELETE FROM feed_events WHERE id < $1`, time.Now().Add(-eventLife).UnixMicro())
		return err
	})
}
