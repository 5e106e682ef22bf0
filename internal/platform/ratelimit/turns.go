package ratelimit

import (
	"context"
	"sync"
)

// Turns limits how many things each subject does at once on this instance. The rest wait in line.
type Turns[Subject comparable] struct {
	// AtOnce is how many turns a subject may hold.
	AtOnce int

	mu    sync.Mutex
	lines map[Subject]*line
}

type line struct {
	turns chan struct{}
	// length counts those who hold a turn and those who wait for one.
	length int
}

// Wait returns once the subject has a turn, or fails when ctx ends. The caller must call done.
func (t *Turns[Subject]) Wait(ctx context.Context, subject Subject) (done func(), err error) {
	joined := t.join(subject)
	select {
	case joined.turns <- struct{}{}:
		return func() {
			<-joined.turns
			t.leave(subject)
		}, nil
	case <-ctx.Done():
		t.leave(subject)
		return nil, ctx.Err()
	}
}

func (t *Turns[Subject]) join(subject Subject) *line {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lines == nil {
		t.lines = map[Subject]*line{}
	}
	if t.lines[subject] == nil {
		t.lines[subject] = &line{turns: make(chan struct{}, t.AtOnce)}
	}
	t.lines[subject].length++
	return t.lines[subject]
}

func (t *Turns[Subject]) leave(subject Subject) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lines[subject].length--; t.lines[subject].length == 0 {
		delete(t.lines, subject)
	}
}
