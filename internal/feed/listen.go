package feed

import (
	"context"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
)

// maxMissed is how far behind a listener may be before it is told to start over.
const maxMissed = 800

// Event is a change to a feed.
type Event struct {
	Kind   Kind
	BlogID int64
	Blog   *ent.Blog
	// Place is where to resume after this event.
	Place page.Place

	authorID int64
}

// listener has its own queue, so a slow one delays nobody.
type listener struct {
	userID int64
	ready  job.Signal

	mu    sync.Mutex
	queue []*Event
}

func (l *listener) add(event *Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.queue = append(l.queue, event); len(l.queue) > maxMissed {
		l.queue = []*Event{{Kind: Reset, Place: event.Place}}
	}
	l.ready.Raise()
}

func (l *listener) take() (events []*Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	events, l.queue = l.queue, nil
	return events
}

// Listen returns the changes to the actor's feed until ctx ends: first the
// publications after the cursor since, if given.
func (s *Service) Listen(ctx context.Context, by actor.Actor, since *string) (_ iter.Seq[Event], err error) {
	if err := by.RequireUser(); err != nil {
		return nil, err
	}
	resumeAt := page.Place{Key: math.MaxInt64}
	if since != nil {
		if resumeAt, err = page.Feed.Parse("since", *since); err != nil {
			return nil, err
		}
	}
	l := s.hub.join(ctx, by.UserID)
	head, err := s.heads.One(ctx, cache.Only)
	if err != nil {
		return nil, err
	}
	var missed []entry
	if resumeAt.Key > *head {
		resumeAt = page.Place{Key: *head}
	} else if resumeAt.Key < *head {
		if missed, err = s.between(ctx, by.UserID, resumeAt.Key, *head+1, maxMissed+1); err != nil {
			return nil, err
		}
	}

	return func(yield func(Event) bool) {
		for {
			var events []*Event
			if len(missed) > 0 {
				events, missed = s.replay(ctx, missed, *head)
			} else {
				select {
				case <-ctx.Done():
					return
				case <-l.ready:
					events = slices.DeleteFunc(l.take(), func(e *Event) bool { return e.Place.Key <= *head })
				}
			}
			for _, shared := range events {
				event := *shared
				if event.Kind == Published || event.Kind == Reset {
					resumeAt = event.Place
				}
				if event.Place = resumeAt; !yield(event) {
					return
				}
			}
		}
	}, nil
}

func (h *hub) join(ctx context.Context, userID int64) *listener {
	l := &listener{userID: userID, ready: job.NewSignal()}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.listeners[l] = true
	context.AfterFunc(ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.listeners, l)
	})
	return l
}

// replay describes the oldest few of the missed entries, which are newest first,
// so that a slow client does not hold all their blogs in memory.
func (s *Service) replay(ctx context.Context, missed []entry, head int64) (events []*Event, left []entry) {
	const atOnce = 20
	reset := []*Event{{Kind: Reset, Place: page.Place{Key: head}}}
	if len(missed) > maxMissed {
		return reset, nil
	}
	left = missed[:max(len(missed)-atOnce, 0)]
	oldest := slice.Map(missed[len(left):], func(e entry) change { return change{e.Score, e.Blog, e.Author, string(Published)} })
	slices.Reverse(oldest)
	events, err := s.describe(ctx, oldest)
	if err != nil {
		return reset, nil
	}
	return events, left
}
