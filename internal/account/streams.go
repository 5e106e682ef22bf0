package account

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/slice"
)

const maxStreamsPerUser = 100

// ErrSessionEnded is for a session that ended while its request or stream was under way.
var ErrSessionEnded = fault.New(fault.Unauthenticated, "the session has ended; sign in again")

var errRoleEnded = fault.New(fault.Forbidden, "a role that you had when you subscribed has ended; subscribe again")

// streams are this instance's open subscriptions.
type streams struct {
	mu     sync.Mutex
	byUser map[int64][]*stream
}

type stream struct {
	session     int64
	permissions actor.Permission
	end         context.CancelCauseFunc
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
	mine := &stream{session: by.SessionID, permissions: by.Permissions, end: cancel}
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

// endDeadStreams ends the streams whose sessions were logged out or have expired, or have lost a role.
func (s *Service) endDeadStreams(ctx context.Context) error {
	var open []*stream
	s.streams.mu.Lock()
	for _, ofUser := range s.streams.byUser {
		open = append(open, ofUser...)
	}
	s.streams.mu.Unlock()
	sessions, err := s.sessions.GetMany(ctx, slice.Map(open, func(st *stream) int64 { return st.session }))
	now := time.Now()
	for i, current := range sessions {
		if current == nil || !current.ExpiresAt.After(now) {
			open[i].end(ErrSessionEnded)
		} else if !s.actorOf(0, current).Can(open[i].permissions) {
			open[i].end(errRoleEnded)
		}
	}
	return err
}
