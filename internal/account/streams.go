package account

import (
	"context"
	"slices"
	"sync"
	"time"

	entsession "github.com/tandian/tandian/ent/session"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const maxStreamsPerUser = 100

// ErrSessionEnded is for a session that ended while its request or stream was under way.
var ErrSessionEnded = fault.New(fault.Unauthenticated, "the session has ended; sign in again")

// streams are this instance's open subscriptions.
type streams struct {
	mu     sync.Mutex
	byUser map[int64][]*stream
}

type stream struct {
	session int64
	end     context.CancelCauseFunc
}

// OpenStream returns a context that ends when the actor's session does. The
// caller must call end.
func (s *Service) OpenStream(ctx context.Context, by actor.Actor) (_ context.Context, end func(), err error) {
	if err := by.RequireUser(); err != nil {
		return nil, nil, err
	}
	open := &s.streams
	open.mu.Lock()
	defer open.mu.Unlock()
	if len(open.byUser[by.UserID]) >= maxStreamsPerUser {
		return nil, nil, fault.New(fault.QueryTooComplex, "a user may have at most %d open subscriptions", maxStreamsPerUser)
	}
	ctx, cancel := context.WithCancelCause(ctx)
	mine := &stream{session: by.SessionID, end: cancel}
	open.byUser[by.UserID] = append(open.byUser[by.UserID], mine)
	return ctx, func() {
		cancel(nil)
		open.mu.Lock()
		defer open.mu.Unlock()
		open.byUser[by.UserID] = slices.DeleteFunc(open.byUser[by.UserID], func(other *stream) bool { return other == mine })
		if len(open.byUser[by.UserID]) == 0 {
			delete(open.byUser, by.UserID)
		}
	}, nil
}

// endDeadStreams ends, with one query, the streams whose sessions were logged
// out or have expired.
func (s *Service) endDeadStreams(ctx context.Context) error {
	var open []*stream
	s.streams.mu.Lock()
	for _, ofUser := range s.streams.byUser {
		open = append(open, ofUser...)
	}
	s.streams.mu.Unlock()
	if len(open) == 0 {
		return nil
	}
	sessions := slice.Map(open, func(st *stream) int64 { return st.session })
	alive, err := s.db.Ent().Session.Query().
		Where(store.In(entsession.FieldID, sessions), entsession.ExpiresAtGT(time.Now())).Order(entsession.ByID()).IDs(ctx)
	if err != nil {
		return err
	}
	for _, st := range open {
		if _, found := slices.BinarySearch(alive, st.session); !found {
			st.end(ErrSessionEnded)
		}
	}
	return nil
}
