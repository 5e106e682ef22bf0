package notification

import (
	"context"
	"iter"
	"math"
	"time"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/scope"
	"github.com/tandian/tandian/internal/platform/slice"
)

const (
	// streamChunk bounds what a slow client holds in memory.
	streamChunk = 50
	// retryDelay is how long a stream waits while SQL is away. It keeps its place.
	retryDelay = time.Second
)

// subscriber is one subscription. Its updates are the times that its user's clock has reached.
type subscriber struct {
	userID int64
	// announced is the last such time. Only advancedClocks uses it.
	announced int64
}

// Cursor is the notification's place in its owner's list.
func (n *Notification) Cursor() string {
	return cursors.Cursor(page.Place{Key: n.HappenedAt, ID: n.ID})
}

// Listen returns each of the actor's notifications that is new or has grown, oldest first, until ctx ends. It begins
// after a cursor, or now. Both what was missed and what is live are read from the list, so none falls between.
func (s *Service) Listen(ctx context.Context, by actor.Actor, cursor *string) (_ iter.Seq[*Notification], err error) {
	if err := by.RequireUser(); err != nil {
		return nil, err
	}
	since := page.Place{Key: math.MaxInt64}
	if cursor != nil {
		if since, err = cursors.Parse("since", *cursor); err != nil {
			return nil, err
		}
	}
	joined, err := s.clocks.One(ctx, by.UserID)
	if err != nil {
		return nil, err
	}
	listener := s.topic.Listen(ctx, &subscriber{userID: by.UserID, announced: joined.Latest})
	return func(yield func(*Notification) bool) {
		for sent, latest := min(since.Key, joined.Latest), joined.Latest; ctx.Err() == nil; {
			if sent == latest {
				if times, _ := listener.Next(ctx); len(times) > 0 {
					latest = times[len(times)-1]
				}
				continue
			}
			chunk, reached, err := s.between(ctx, by, sent, latest)
			if err != nil {
				s.awaitRetry(ctx, err)
				continue
			}
			for _, notification := range chunk {
				if !yield(notification) {
					return
				}
			}
			sent = reached
		}
	}, nil
}

func (s *Service) awaitRetry(ctx context.Context, cause error) {
	select {
	case <-ctx.Done():
	case <-time.After(retryDelay):
		s.streamFailures.Do(func() {
			s.log.Warn("notifications could not be read for a subscriber, who waits", "cause", cause.Error())
		})
	}
}

// between returns the first few notifications after one time and up to another, and the time that they reach.
func (s *Service) between(ctx context.Context, by actor.Actor, after, through int64,
) (chunk []*Notification, reached int64, err error) {
	start := page.Start{Owner: by.UserID, After: &page.Place{Key: after, ID: math.MaxInt64}}
	selected, err := s.oldestFirst.Select(ctx, []page.Start{start}, streamChunk)
	if err != nil {
		return nil, 0, err
	}
	places := selected[0]
	if reached = through; len(places) == streamChunk {
		reached = min(through, places[streamChunk-1].Key)
	}
	// A scope of its own makes it read who is hidden now.
	rows, err := s.Read(scope.New(ctx), by, page.IDs(places))
	for i, row := range rows {
		// One that has grown since it was selected comes later, at its new place.
		if row != nil && row.HappenedAt == places[i].Key && row.HappenedAt <= reached {
			chunk = append(chunk, row)
		}
	}
	return chunk, reached, err
}

// advancedClocks reads the clocks of all subscribers in one query.
func (s *Service) advancedClocks(ctx context.Context) (advanced []live.Delivery[*subscriber, int64], err error) {
	listeners := s.topic.Listeners()
	clocks, err := s.clocks.Load(ctx, slice.Map(listeners, func(l *live.Listener[*subscriber, int64]) int64 {
		return l.Subject.userID
	}))
	for i, clock := range clocks {
		if sub := listeners[i].Subject; clock.Latest > sub.announced {
			sub.announced = clock.Latest
			advanced = append(advanced, live.Delivery[*subscriber, int64]{To: listeners[i], Update: clock.Latest})
		}
	}
	return advanced, err
}
