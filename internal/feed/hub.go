package feed

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const broadcastBatch = 200

// hub hands the journal to this instance's listeners. It reads SQL, so Redis
// can delay an event but never lose one.
type hub struct {
	endDeadStreams func(context.Context) error
	// position is the last score handed out.
	position int64

	mu        sync.Mutex
	listeners map[*listener]bool
}

// Start sets the hub's position. Call it before the jobs run.
func (s *Service) Start(ctx context.Context) (err error) {
	s.hub.position, err = s.head(ctx)
	return err
}

type change struct {
	Score, Blog, Author int64
	Kind                string
}

// broadcast costs the same few queries however many listen.
func (s *Service) broadcast(ctx context.Context) error {
	changes, err := store.Select[change](ctx, s.db, `
		SELECT id AS score, blog_id AS blog, author_id AS author, kind FROM feed_events WHERE id > $1 ORDER BY id LIMIT $2`,
		s.hub.position, broadcastBatch)
	if err != nil || len(changes) == 0 {
		return err
	}
	// Whoever joins after this reads a head beyond these changes, and replays them.
	byUser := map[int64][]*listener{}
	s.hub.mu.Lock()
	for l := range s.hub.listeners {
		byUser[l.userID] = append(byUser[l.userID], l)
	}
	s.hub.mu.Unlock()
	if len(byUser) > 0 {
		if err := s.deliver(ctx, changes, byUser); err != nil {
			return err
		}
	}
	s.hub.position = changes[len(changes)-1].Score
	if len(changes) == broadcastBatch {
		s.changes.Heard.Raise()
	}
	return nil
}

func (s *Service) deliver(ctx context.Context, changes []change, byUser map[int64][]*listener) error {
	follows, err := store.Select[follow.Pair](store.Unprepared(ctx), s.db,
		`SELECT follower_id, followee_id FROM follows WHERE followee_id = ANY($1) AND follower_id = ANY($2)`,
		lo.Uniq(slice.Map(changes, func(c change) int64 { return c.Author })), slices.Collect(maps.Keys(byUser)))
	if err != nil || len(follows) == 0 {
		return err
	}
	audience := map[int64][]*listener{}
	for _, f := range follows {
		audience[f.Followee] = append(audience[f.Followee], byUser[f.Follower]...)
	}
	events, err := s.describe(ctx, changes)
	if err != nil {
		return err
	}
	if err := s.hub.endDeadStreams(ctx); err != nil {
		return err
	}
	for _, event := range events {
		for _, l := range audience[event.authorID] {
			l.add(event)
		}
	}
	return nil
}

// describe reads the blogs from SQL, since the writer may not have dropped their
// copies yet. It leaves out the changes to a blog that has since been deleted.
func (s *Service) describe(ctx context.Context, changes []change) ([]*Event, error) {
	blogs, err := s.blogs.Fresh(ctx, slice.Map(changes, func(c change) int64 { return c.Blog }))
	if err != nil {
		return nil, err
	}
	var events []*Event
	for i, c := range changes {
		if kind := Kind(c.Kind); blogs[i] != nil || kind == Deleted {
			events = append(events, &Event{Kind: kind, BlogID: c.Blog, Blog: blogs[i], Place: page.Place{Key: c.Score, ID: c.Blog}, authorID: c.Author})
		}
	}
	return events, nil
}
