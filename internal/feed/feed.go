// Package feed is each user's list of the blogs of those they follow, and its
// live changes. One SQL query defines it; an inbox in Redis is a disposable
// copy of its newest part.
package feed

import (
	"context"
	"slices"
	"time"

	entfeedevent "github.com/tandian/tandian/ent/feedevent"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
)

// Service is the feature.
type Service struct {
	db         *store.DB
	redis      kv.Client
	caches     *cache.Group
	follows    *follow.Service
	blogs      *blog.Service
	visibility *visibility.Service

	unpushed *cache.Single[unpushed]
	pushDue  job.Signal
	clock    *batch.Batcher[struct{}, int64]
	topic    *live.Topic[int64, *Event]
	// sentUpTo is the time of the last change that was handed to listeners.
	sentUpTo int64
}

// New returns the feature.
func New(on feature.Platform, accounts *account.Service, follows *follow.Service, blogs *blog.Service,
	visibility *visibility.Service,
) *Service {
	s := &Service{db: on.DB, redis: on.Redis, caches: on.Caches, follows: follows, blogs: blogs, visibility: visibility, pushDue: job.NewSignal()}
	s.unpushed = cache.NewSingle(on.Caches, cache.SingleSpec[unpushed]{
		Name: "unpushed", TTL: time.Minute, SkipAudit: true, Load: s.loadUnpushed,
	})
	// Subscribers come in crowds after a restart, and share their reads of the clock.
	s.clock = batch.New(batch.Limits{Workers: 1, Size: 1024}, func(ctx context.Context, calls []struct{}) ([]int64, error) {
		now, err := blogs.Clock(ctx)
		return slices.Repeat([]int64{now}, len(calls)), err
	})
	s.topic = live.NewTopic(on.Hub, "feed", s.newChanges)
	blogs.Published.Inline(s.journalBlogs(entfeedevent.KindPUBLISHED))
	blogs.Edited.Inline(s.journalBlogs(entfeedevent.KindEDITED))
	blogs.Deleted.Inline(s.journalBlogs(entfeedevent.KindDELETED))
	follows.Changed.Inline(func(ctx context.Context, tx *outbox.Tx, readers []int64) error {
		return s.journalPeople(ctx, tx, entfeedevent.KindREADER_CHANGED, readers)
	})
	accounts.StandingChanged.Inline(func(ctx context.Context, tx *outbox.Tx, changes []account.Event) error {
		authors := slice.Map(changes, func(e account.Event) int64 { return e.UserID })
		return s.journalPeople(ctx, tx, entfeedevent.KindAUTHOR_CHANGED, authors)
	})
	return s
}

// Hooks push publications to inboxes, and delete old entries of the journal.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{
		Start: s.start,
		Jobs: []job.Job{
			{Name: "push blogs", When: hasUnpushed, Wake: s.pushDue, Pass: s.push},
			{Name: "prune feed events", Every: time.Minute, Pass: s.prune},
		},
		People: []feature.PersonColumn{{
			Name: "feed_events.author_id", Kept: "The journal holds only IDs, and for an hour.", Withheld: "It repeats the times of blogs.",
		}},
	}
}

// entry is a publication. No two share a time.
type entry struct {
	At     int64 `json:"s" sql:"score"`
	Blog   int64 `json:"b" sql:"blog"`
	Author int64 `json:"a" sql:"author"`
}

// The definition of a feed. PostgreSQL needs to be told to read only the top of
// each author's blogs; SQLite works that out. The column score is the time of publication.
const (
	postgresFeed = `
		SELECT b.score, b.id AS blog, followee_id AS author FROM follows, LATERAL (
			SELECT score, id FROM blogs WHERE author_id = followee_id AND score > $2 AND score < $3
			ORDER BY score DESC, id DESC LIMIT $4) b
		WHERE follower_id = $1 ORDER BY b.score DESC LIMIT $4`
	sqliteFeed = `
		SELECT score, id AS blog, author_id AS author FROM blogs INDEXED BY blog_author_id_score_id
		WHERE author_id IN (SELECT followee_id FROM follows WHERE follower_id = $1) AND score > $2 AND score < $3
		ORDER BY score DESC LIMIT $4`
)

// between returns the newest entries of a feed between two times, both excluded.
func (s *Service) between(ctx context.Context, userID, after, before int64, limit int) ([]entry, error) {
	query := sqliteFeed
	if s.db.IsPostgres() {
		query = postgresFeed
	}
	return store.Select[entry](ctx, s.db, query, userID, after, before, limit)
}
