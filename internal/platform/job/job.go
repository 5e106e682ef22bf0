// Package job runs the background work. Every instance runs every job, so each
// pass must be safe beside the same pass elsewhere.
package job

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"
)

const passTimeout = 10 * time.Second

// Job is a pass that repeats.
type Job struct {
	Name  string
	Every time.Duration
	// Wake, if set, starts a pass early.
	Wake <-chan struct{}
	Pass func(context.Context) error
}

type backgroundKey struct{}

// Background marks ctx as no request's.
func Background(ctx context.Context) context.Context {
	return context.WithValue(ctx, backgroundKey{}, true)
}

// IsBackground reports whether ctx belongs to a job rather than to a request.
func IsBackground(ctx context.Context) bool { return ctx.Value(backgroundKey{}) != nil }

// Run repeats the jobs until ctx ends.
func Run(ctx context.Context, log *slog.Logger, jobs []Job) {
	ctx = Background(ctx)
	var running sync.WaitGroup
	for _, j := range jobs {
		running.Go(func() { j.repeat(ctx, log) })
	}
	running.Wait()
}

func (j Job) repeat(ctx context.Context, log *slog.Logger) {
	ticker := time.NewTicker(j.Every)
	defer ticker.Stop()
	for failing := false; ; {
		err := j.once(ctx)
		// An outage is one line in the log, however long it lasts.
		if err != nil && !failing && ctx.Err() == nil {
			log.Warn("a job failed and will be tried again", "job", j.Name, "cause", err.Error())
		}
		failing = err != nil
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-j.Wake:
		}
	}
}

func (j Job) once(ctx context.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, passTimeout)
	defer cancel()
	return j.Pass(ctx)
}

// Signal wakes a job. Raising it many times before the job looks counts once.
type Signal chan struct{}

// NewSignal returns a lowered Signal.
func NewSignal() Signal { return make(Signal, 1) }

// Raise never blocks.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}
