package feed

import (
	"context"
	"fmt"
	"time"

	"github.com/tandian/tandian/ent"
	entfeedevent "github.com/tandian/tandian/ent/feedevent"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
)

// Kind is the API's FeedEventKind.
type Kind string

// Reset says that the feed has changed in a way that no blog describes.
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
	journalLife = time.Hour
)

// Tick moves the clock past blogs that were inserted in bulk, so that feeds show them.
func (s *Service) Tick(ctx context.Context, tx *outbox.Tx) (int64, error) {
	tx.Drop(s.unpushed.Key())
	return blog.Tick(ctx, tx)
}

// journalBlogs returns the inline consumer that records one kind of change to blogs.
func (s *Service) journalBlogs(kind entfeedevent.Kind) func(context.Context, *outbox.Tx, []blog.Event) error {
	return func(ctx context.Context, tx *outbox.Tx, changes []blog.Event) error {
		tx.AfterCommit(s.pushDue.Raise)
		for _, c := range changes {
			if err := s.journal(ctx, tx, kind, entry{At: c.At, Blog: c.BlogID, Author: c.AuthorID}); err != nil {
				return err
			}
		}
		return nil
	}
}

// journalPeople records a change that resets the feeds of these people, or of their followers.
func (s *Service) journalPeople(ctx context.Context, tx *outbox.Tx, kind entfeedevent.Kind, userIDs []int64) error {
	for _, userID := range userIDs {
		at, err := blog.Tick(ctx, tx)
		if err != nil {
			return err
		}
		if err := s.journal(ctx, tx, kind, entry{At: at, Author: userID}); err != nil {
			return err
		}
	}
	return nil
}

// journal is one hand-written statement, since the clock is locked meanwhile.
func (s *Service) journal(ctx context.Context, tx *outbox.Tx, kind entfeedevent.Kind, change entry) error {
	tx.Drop(s.unpushed.Key())
	tx.AfterCommit(s.topic.Announce)
	_, err := tx.Exec(ctx, `
		INSERT INTO feed_events (id, kind, blog_id, author_id, large_author, pushed)
		SELECT $1, $2, $3, id, follower_count > $5, $6 FROM users WHERE id = $4`,
		change.At, string(kind), change.Blog, change.Author, largeAuthor, kind != entfeedevent.KindPUBLISHED)
	if err != nil {
		return fmt.Errorf("journalling a change to feeds: %w", err)
	}
	return nil
}

func entryOf(row *ent.FeedEvent) entry {
	return entry{At: row.ID, Blog: row.BlogID, Author: row.AuthorID}
}

// unpushed is the publications that inboxes may lack: those of large authors,
// and those whose push has not finished. Readers merge them in.
type unpushed struct {
	// Head is the time of the latest change to any blog.
	Head    int64   `json:"h"`
	Entries []entry `json:"e"`
	// Floor is the time of the newest publication that did not fit. An inbox that
	// was built before then may lack it, and must be built again.
	Floor int64 `json:"f"`
}

func (s *Service) loadUnpushed(ctx context.Context) (list unpushed, err error) {
	if list.Head, err = s.blogs.Clock(ctx); err != nil {
		return list, err
	}
	// Every inbox that is still alive was built after the older publications, and has them.
	horizon := time.Now().Add(-kv.MaxTTL - time.Minute).UnixMicro()
	rows, err := s.db.Ent().FeedEvent.Query().
		Where(entfeedevent.Pushed(false), entfeedevent.IDGT(horizon), entfeedevent.IDLTE(list.Head)).
		Order(ent.Desc(entfeedevent.FieldID)).Limit(maxUnpushed + 1).All(ctx)
	list.Entries = slice.Map(rows, entryOf)
	if len(list.Entries) > maxUnpushed {
		list.Entries, list.Floor = list.Entries[:maxUnpushed], list.Entries[maxUnpushed].At
	}
	return list, err
}

// prune keeps the newest of the old entries, which shows reachesBack that nothing after it is missing.
func (s *Service) prune(ctx context.Context) error {
	_, err := s.db.Write(ctx, `DELETE FROM feed_events WHERE id < (SELECT max(id) FROM feed_events WHERE id < $1)`,
		time.Now().Add(-journalLife).UnixMicro())
	return err
}

// reachesBack reports whether the journal still holds every change after a time.
func (s *Service) reachesBack(ctx context.Context, to int64) (bool, error) {
	if time.Since(time.UnixMicro(to)) < journalLife-time.Minute {
		return true, nil
	}
	return s.db.Ent().FeedEvent.Query().Where(entfeedevent.IDLTE(to)).Exist(ctx)
}
