package webhook

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	entsite "github.com/tandian/tandian/ent/site"
	"github.com/tandian/tandian/internal/platform/store"
)

// A receiver can ask for a pause. It is kept in SQL, so that it holds for every instance and outlives a restart.

const (
	// busyPause is for an overloaded receiver that names no time.
	busyPause = 5 * time.Second
	// maxPause keeps one mistaken header from stopping all messages for good.
	maxPause = 24 * time.Hour
)

var (
	forever = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)
	errGone = errors.New("the webhook receiver answered 410 Gone, so messages wait; " +
		"give another --webhook-url, or run tandian resend-webhooks once this one is back")
)

// askedPause returns the end of the pause that a failure asks for, or the zero time.
func askedPause(response *http.Response) time.Time {
	if response.StatusCode == http.StatusGone {
		return forever
	}
	now, retryAfter := time.Now(), response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(retryAfter, 10, 32); err == nil {
		return now.Add(min(time.Duration(seconds)*time.Second, maxPause))
	}
	if date, err := http.ParseTime(retryAfter); err == nil {
		return now.Add(min(date.Sub(now), maxPause))
	}
	switch response.StatusCode {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusGatewayTimeout:
		return now.Add(busyPause)
	}
	return time.Time{}
}

// pause never shortens one that the same receiver has asked for.
func (s *Sender) pause(ctx context.Context, until time.Time) error {
	// Many calls fail together, and would each hold a connection while they wait for the one row.
	s.pausing.Lock()
	defer s.pausing.Unlock()
	return s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Exec(ctx, `
			UPDATE sites SET paused_receiver = $1, paused_until = $2
			WHERE COALESCE(paused_receiver, '') <> $1 OR paused_until < $2`, s.receiver.digest, until.UnixMicro())
		return err
	})
}

func (s *Sender) resume(ctx context.Context) error {
	return s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		return tx.Ent().Site.Update().ClearPausedReceiver().ClearPausedUntil().Exec(ctx)
	})
}

// isPaused is always true without a URL, which leaves the messages to the instances that have one.
func (s *Sender) isPaused(ctx context.Context) (bool, error) {
	if s.receiver == nil {
		return true, nil
	}
	site, err := s.db.Ent().Site.Query().Select(entsite.FieldPausedReceiver, entsite.FieldPausedUntil).Only(ctx)
	switch {
	case err != nil:
		return false, fmt.Errorf("reading whether webhooks are paused: %w", err)
	case site.PausedReceiver != s.receiver.digest:
		return false, nil
	case site.PausedUntil == forever.UnixMicro():
		return true, errGone
	}
	return site.PausedUntil > time.Now().UnixMicro(), nil
}
