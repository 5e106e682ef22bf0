package feed

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entfeedevent "github.com/tandian/tandian/ent/feedevent"
	entfollow "github.com/tandian/tandian/ent/follow"
	"github.com/tandian/tandian/ent/predicate"
	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const sendBatch = 200

type delivery = live.Delivery[int64, *Event]

// start sets where live updates begin.
func (s *Service) start(ctx context.Context) (err error) {
	s.sentUpTo, err = s.blogs.Clock(ctx)
	return err
}

// newChanges follows the journal for this instance's listeners.
func (s *Service) newChanges(ctx context.Context) ([]delivery, error) {
	changes, err := s.db.Ent().FeedEvent.Query().Where(entfeedevent.IDGT(s.sentUpTo)).
		Order(entfeedevent.ByID()).Limit(sendBatch).All(ctx)
	if err != nil || len(changes) == 0 {
		return nil, err
	}
	// Whoever joins after this finds the clock beyond these changes, and replays them.
	deliveries, err := s.address(ctx, changes, s.topic.Listeners())
	if err != nil {
		return nil, err
	}
	s.sentUpTo = changes[len(changes)-1].ID
	if len(changes) == sendBatch {
		s.topic.Heard.Raise()
	}
	return deliveries, nil
}

// address pairs each change with the listeners who follow its author. A block ends
// follows, so describing the changes once, as a guest sees them, is right for all.
func (s *Service) address(ctx context.Context, changes []*ent.FeedEvent, listeners []*listener) ([]delivery, error) {
	if len(listeners) == 0 {
		return nil, nil
	}
	byUser := lo.GroupBy(listeners, func(l *listener) int64 { return l.Subject })
	authors := lo.Uniq(slice.Map(changes, func(c *ent.FeedEvent) int64 { return c.AuthorID }))
	follows, err := s.followsOf(store.Unprepared(ctx), authors, store.In(entfollow.FieldFollowerID, lo.Keys(byUser)))
	if err != nil {
		return nil, err
	}
	audience := map[int64][]*listener{}
	for _, f := range follows {
		audience[f.Followee] = append(audience[f.Followee], byUser[f.Follower]...)
	}
	listenersOf := func(c *ent.FeedEvent) []*listener {
		if c.Kind == entfeedevent.KindREADER_CHANGED {
			return byUser[c.AuthorID]
		}
		return audience[c.AuthorID]
	}
	heard := lo.Filter(changes, func(c *ent.FeedEvent, _ int) bool { return len(listenersOf(c)) > 0 })
	if len(heard) == 0 {
		return nil, nil
	}
	events, err := s.describe(ctx, actor.Actor{}, heard)
	var deliveries []delivery
	for _, event := range events {
		for _, l := range listenersOf(event.change) {
			deliveries = append(deliveries, delivery{To: l, Update: event})
		}
	}
	return deliveries, err
}

func (s *Service) followsOf(ctx context.Context, authors []int64, where ...predicate.Follow) (follows []follow.Pair, err error) {
	err = s.db.Ent().Follow.Query().Where(store.In(entfollow.FieldFolloweeID, authors)).Where(where...).
		Select(entfollow.FieldFollowerID, entfollow.FieldFolloweeID).Scan(ctx, &follows)
	return follows, err
}

// describe loads the changed blogs. It leaves out the publishing and editing of
// one that has since been deleted or hidden.
func (s *Service) describe(ctx context.Context, by actor.Actor, changes []*ent.FeedEvent) ([]*Event, error) {
	blogs, err := s.blogs.ReadFresh(ctx, by, slice.Map(changes, func(c *ent.FeedEvent) int64 { return c.BlogID }))
	if err != nil {
		return nil, err
	}
	var events []*Event
	for i, c := range changes {
		kind := Kind(c.Kind)
		if c.BlogID == 0 {
			kind = Reset
		}
		if blogs[i] != nil || kind == Deleted || kind == Reset {
			place := page.Place{Key: c.ID, ID: c.BlogID}
			events = append(events, &Event{Kind: kind, BlogID: c.BlogID, Blog: blogs[i], place: place, change: c})
		}
	}
	return events, nil
}
