// Package feed is each user's list of the blogs of those they follow, and its
// live changes. One SQL query defines it; an inbox in Redis is a disposable
// copy of its newest part.
package feed

import (
	"context"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Service is the feature.
type Service struct {
	db       *store.DB
	redis    *kv.Client
	follows  *follow.Service
	blogs    *cache.Cache[ent.Blog]
	unpushed *cache.Cache[unpushed]
	heads    *batch.Loader[int64, *int64]
	changes  *live.Topic
	pushDue  job.Signal
	hub      hub
}

// New returns the feature. Before it sends events it calls endDeadStreams, so
// that nothing published after a logout reaches that session.
func New(db *store.DB, redis *kv.Client, caches *cache.Group, bus *live.Bus, follows *follow.Service,
	blogs *cache.Cache[ent.Blog], endDeadStreams func(context.Context) error,
) *Service {
	s := &Service{db: db, redis: redis, follows: follows, blogs: blogs, changes: bus.Topic("feed"), pushDue: job.NewSignal()}
	s.unpushed = cache.New(caches, cache.Spec[unpushed]{Name: "unpushed", TTL: time.Minute, Lags: true, Load: cache.Single(s.loadUnpushed)})
	s.heads = batch.NewLoader(cache.Single(s.head))
	s.hub.listeners, s.hub.endDeadStreams = map[*listener]bool{}, endDeadStreams
	return s
}

// Jobs push publications to inboxes, send events to listeners, and delete old events.
func (s *Service) Jobs() []job.Job {
	return []job.Job{
		{Name: "push blogs", Every: 2 * time.Second, Wake: s.pushDue, Pass: s.push},
		{Name: "send feed events", Every: live.Poll, Wake: s.changes.Heard, Pass: s.broadcast},
		{Name: "prune feed events", Every: time.Minute, Pass: s.prune},
	}
}

// entry is a publication. No two share a score.
type entry struct {
	Score  int64 `json:"s" sql:"score"`
	Blog   int64 `json:"b" sql:"blog"`
	Author int64 `json:"a" sql:"author"`
}

func blogIDs(entries []entry) []int64 {
	return slice.Map(entries, func(e entry) int64 { return e.Blog })
}

// The definition of a feed. PostgreSQL needs to be told to read only the top of
// each author's blogs; SQLite works that out.
const (
	postgresFeed = `
		SELECT b.score, b.id AS blog, followee_id AS author FROM follows, LATERAL (
			SELECT score, id FROM blogs WHERE author_id = followee_id AND score > $2 AND score < $3 ORDER BY score DESC, id DESC LIMIT $4) b
		WHERE follower_id = $1 ORDER BY b.score DESC LIMIT $4`
	sqliteFeed = `
		SELECT score, id AS blog, author_id AS author FROM blogs INDEXED BY blog_author_id_score_id
		WHERE author_id IN (SELECT followee_id FROM follows WHERE follower_id = $1) AND score > $2 AND score < $3
		ORDER BY score DESC LIMIT $4`
)

// between returns the newest entries of a feed between two scores, both excluded.
func (s *Service) between(ctx context.Context, userID, after, before int64, limit int) ([]entry, error) {
	query := sqliteFeed
	if s.db.IsPostgres() {
		query = postgresFeed
	}
	return store.Select[entry](ctx, s.db, query, userID, after, before, limit)
}

// Page is a page of a feed.
type Page struct {
	page.Page
	Blogs []*ent.Blog
	// Head is the place that the page was read at.
	Head page.Place
}

// Read returns a page of the actor's feed, which is full unless it is the last.
func (s *Service) Read(ctx context.Context, by actor.Actor, request page.Request) (Page, error) {
	if err := by.RequireUser(); err != nil {
		return Page{}, err
	}
	window, err := request.Window(page.Feed)
	if err != nil {
		return Page{}, err
	}
	following, err := s.follows.SetOf(ctx, by)
	if err != nil {
		return Page{}, err
	}
	// Read before the inbox: what has left this list by now is in the inbox.
	recent, err := s.unpushed.Get(ctx, cache.Only)
	if err != nil {
		return Page{}, err
	}
	before, wanted := recent.Head+1, window.Size+1
	if window.Resumed {
		before = min(before, window.After.Key)
	}
	ahead, err := s.readInbox(ctx, by.UserID, following, recent, before, 2*wanted)
	if err != nil {
		return Page{}, err
	}
	blogs, err := s.collect(ctx, by.UserID, ahead, before, wanted)
	cut := window.Cut(slice.Map(blogs, func(b *ent.Blog) page.Place { return page.Place{Key: b.Score, ID: b.ID} }))
	return Page{Page: cut, Blogs: blogs[:len(cut.Places)], Head: page.Place{Key: recent.Head}}, err
}

// stretch is consecutive entries of a feed, newest first. Some may be deleted.
type stretch struct {
	entries []entry
	// last is set if the feed has nothing older.
	last bool
}

// collect loads blogs from the stretch, and from SQL where it runs out.
func (s *Service) collect(ctx context.Context, userID int64, ahead stretch, before int64, wanted int) ([]*ent.Blog, error) {
	blogs := make([]*ent.Blog, 0, wanted)
	for len(blogs) < wanted && (len(ahead.entries) > 0 || !ahead.last) {
		if len(ahead.entries) == 0 {
			entries, err := s.between(ctx, userID, 0, before, wanted)
			if err != nil {
				return nil, err
			}
			ahead = stretch{entries, len(entries) < wanted}
			continue
		}
		next := ahead.entries[:min(len(ahead.entries), wanted-len(blogs))]
		rows, err := s.blogs.GetMany(ctx, blogIDs(next))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if row != nil {
				blogs = append(blogs, row)
			}
		}
		ahead.entries, before = ahead.entries[len(next):], next[len(next)-1].Score
	}
	return blogs, nil
}
