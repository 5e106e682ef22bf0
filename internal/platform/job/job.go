// Package job runs the background work. Every instance runs every job, so each
// pass must be safe beside the same pass elsewhere.
package job

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"regexp"
	"runtime/debug"
	"sync"
	"time"

	"github.com/samber/lo"
)

const (
	// PassTimeout bounds one pass of a job.
	PassTimeout = 10 * time.Second
	// quietFor is how long a job that keeps failing in one way stays out of the log.
	quietFor = time.Minute
)

// Job is a pass that repeats.
type Job struct {
	Name string
	// Every is the time between passes, of which the first is at the start.
	// Without it, the job runs only when it is woken.
	Every time.Duration
	// Wake, if set, starts a pass early.
	Wake Signal
	// When, if set, is an SQL condition under which the job has work, and is woken by Poll. In it, $1 is the time in
	// microseconds. Otherwise, if set, is told of each time at which it did not hold.
	When      string
	Otherwise func(time.Time)
	// Timeout replaces PassTimeout, if set.
	Timeout time.Duration
	Pass    func(context.Context) error
}

type backgroundKey struct{}

// Background marks ctx as belonging to no request.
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
	var ticks <-chan time.Time
	var failures failureLog
	pass := func() {
		passing, cancel := context.WithTimeout(ctx, cmp.Or(j.Timeout, PassTimeout))
		defer cancel()
		if err := Safely(passing, j.Pass); err != nil && ctx.Err() == nil && failures.isNews(err) {
			log.Warn("a job failed and will be tried again", "job", j.Name, "cause", err.Error())
		}
	}
	if j.Every > 0 {
		ticks = time.Tick(j.Every)
		pass()
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		case <-j.Wake:
		}
		pass()
	}
}

// Safely runs work, and returns its panic as an error.
func Safely(ctx context.Context, work func(context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work(ctx)
}

// failureLog remembers when each cause was last logged, so that an outage is one
// line a minute and a second kind of failure is not lost behind the first.
type failureLog struct{ loggedAt map[string]time.Time }

// Ports and IDs differ from one attempt to the next.
var numbers = regexp.MustCompile(`\d+`)

func (f *failureLog) isNews(err error) bool {
	f.loggedAt = lo.PickBy(f.loggedAt, func(_ string, at time.Time) bool { return time.Since(at) < quietFor })
	cause := numbers.ReplaceAllString(err.Error(), "")
	if lo.HasKey(f.loggedAt, cause) {
		return false
	}
	f.loggedAt[cause] = time.Now()
	return true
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
