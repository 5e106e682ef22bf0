package feed

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/tandian/tandian/ent"
	entfeedevent "github.com/tandian/tandian/ent/feedevent"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// replayChunk keeps a slow client from holding all the blogs that it missed in memory.
const replayChunk = 20

// listener listens to the feed of the user whose ID is its Subject.
type listener = live.Listener[int64, *Event]

// Event is a change to a feed.
type Event struct {
	Kind   Kind
	BlogID int64
	Blog   *ent.Blog

	place  page.Place
	change *ent.FeedEvent
}

// Cursor is where to resume after this event.
func (e Event) Cursor() string { return cursors.Cursor(e.place) }

func reset(at page.Place) []*Event { return []*Event{{Kind: Reset, place: at}} }

// Resume says what a listener wants to catch up on.
type Resume struct {
	// Since is a cursor. Without one, nothing is replayed.
	Since *string
	// WithEdits replays edits and deletions too, and not only publications.
	WithEdits bool
}

// Listen returns the changes to the actor's feed until ctx ends: first those
// that were missed, and then the new ones.
func (s *Service) Listen(ctx context.Context, by actor.Actor, resume Resume) (_ iter.Seq[Event], err error) {
	if err := by.RequireUser(); err != nil {
		return nil, err
	}
	since := page.Place{Key: math.MaxInt64}
	if resume.Since != nil {
		if since, err = cursors.Parse("since", *resume.Since); err != nil {
			return nil, err
		}
	}
	// Listening begins before the clock is read, so no change falls between the two.
	st := &stream{Service: s, by: by, listener: s.topic.Listen(ctx, by.UserID), withEdits: resume.WithEdits}
	if st.joinedAt, err = s.clock.Do(ctx, struct{}{}); err != nil {
		return nil, err
	}
	if since.Key > st.joinedAt {
		since = page.Place{Key: st.joinedAt}
	}
	if err := st.findMissed(ctx, since.Key); err != nil {
		return nil, err
	}
	return func(yield func(Event) bool) {
		for ctx.Err() == nil {
			for _, shared := range st.next(ctx) {
				event := *shared
				if resume.WithEdits || event.Kind == Published || event.Kind == Reset {
					since = event.place
				}
				if event.place = since; !yield(event) {
					return
				}
			}
		}
	}, nil
}

// stream is one subscription's progress.
type stream struct {
	*Service
	by        actor.Actor
	listener  *listener
	withEdits bool
	// joinedAt divides the changes that are replayed from those that come live.
	joinedAt int64
	// missed is oldest first. It is unused if tooFarBehind.
	missed       []*ent.FeedEvent
	tooFarBehind bool
}

func (st *stream) findMissed(ctx context.Context, since int64) (err error) {
	if since == st.joinedAt {
		return nil
	}
	complete := true
	if st.withEdits {
		st.missed, complete, err = st.missedChanges(ctx, since)
	} else {
		st.missed, err = st.missedPublications(ctx, since)
	}
	st.tooFarBehind = !complete || len(st.missed) > live.MaxBehind
	return err
}

// missedPublications reads the feed itself, so it reaches back to any time.
func (st *stream) missedPublications(ctx context.Context, since int64) ([]*ent.FeedEvent, error) {
	entries, err := st.between(ctx, st.by.UserID, since, st.joinedAt+1, live.MaxBehind+1)
	slices.Reverse(entries)
	return slice.Map(entries, func(e entry) *ent.FeedEvent {
		return &ent.FeedEvent{ID: e.At, Kind: entfeedevent.KindPUBLISHED, BlogID: e.Blog, AuthorID: e.Author}
	}), err
}

// missedChanges reads the journal, and says whether that reaches back far enough.
func (st *stream) missedChanges(ctx context.Context, since int64) (changes []*ent.FeedEvent, complete bool, err error) {
	following, err := st.follows.SetOf(ctx, st.by)
	if err != nil {
		return nil, false, err
	}
	ofReader := entfeedevent.KindEQ(entfeedevent.KindREADER_CHANGED)
	concernsFeed := entfeedevent.Or(
		entfeedevent.And(ofReader, entfeedevent.AuthorID(st.by.UserID)),
		entfeedevent.And(entfeedevent.Not(ofReader), store.In(entfeedevent.FieldAuthorID, following.IDs)))
	changes, err = st.db.Ent().FeedEvent.Query().Where(entfeedevent.IDGT(since), entfeedevent.IDLTE(st.joinedAt), concernsFeed).
		Order(entfeedevent.ByID()).Limit(live.MaxBehind + 1).All(ctx)
	if err != nil {
		return nil, false, err
	}
	complete, err = st.reachesBack(ctx, since)
	return changes, complete, err
}

// next returns the next few events, which may be none.
func (st *stream) next(ctx context.Context) []*Event {
	if len(st.missed) > 0 || st.tooFarBehind {
		return st.replay(ctx)
	}
	events, dropped := st.listener.Next(ctx)
	if dropped {
		return reset(events[len(events)-1].place)
	}
	return slices.DeleteFunc(events, func(e *Event) bool { return e.place.Key <= st.joinedAt })
}

func (st *stream) replay(ctx context.Context) []*Event {
	if !st.tooFarBehind {
		chunk := st.missed[:min(len(st.missed), replayChunk)]
		if events, err := st.describe(ctx, st.by, chunk); err == nil {
			st.missed = st.missed[len(chunk):]
			return events
		}
	}
	st.missed, st.tooFarBehind = nil, false
	return reset(page.Place{Key: st.joinedAt})
}
