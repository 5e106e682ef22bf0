package api

import (
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/tuning"
)

const (
	// costlyFrom is the cost from which an operation takes turns. A usual screen is well below it.
	costlyFrom = 6_250
	// costlyWait leaves the rest of a request's time for running it.
	costlyWait = 3 * time.Second
	// maxRest keeps an operation that only waited for a slow store from holding up the rest for as long again.
	maxRest = 100 * time.Millisecond
)

var errCostlyBusy = fault.New(fault.Unavailable, "too many large requests are waiting; try again, or ask for less")

// costlyQueue keeps costly operations to about a quarter of the CPU: one runs for every two cores, and each turn is
// followed by a rest. Allowances alone cannot do that, since a few callers who spend theirs together would
// take all CPU, and hold all their answers in memory at once.
type costlyQueue struct {
	// callers gives each caller one place in the queue, so that sending many requests wins no larger share.
	callers ratelimit.Turns[costlyCaller]
	running *semaphore.Weighted
}

// costlyCaller is a user, or else a guest's address.
type costlyCaller struct {
	userID  int64
	address string
}

func newCostlyQueue() *costlyQueue {
	queue := &costlyQueue{running: semaphore.NewWeighted(int64(max(1, runtime.GOMAXPROCS(0)/2)))}
	queue.callers.AtOnce = 1
	return queue
}

// waitBriefly is wait for a request, whose client is better told to try again than kept waiting.
func (q *costlyQueue) waitBriefly(ctx context.Context, by actor.Actor) (done func(), err error) {
	ctx, cancel := context.WithTimeout(ctx, costlyWait)
	defer cancel()
	return q.wait(ctx, by)
}

// wait returns once an operation may run. The caller must call done when it has, and may do so again.
func (q *costlyQueue) wait(ctx context.Context, by actor.Actor) (done func(), err error) {
	who := costlyCaller{userID: by.UserID}
	if by.IsGuest() {
		who.address = by.Address
	}
	leave, err := q.callers.Wait(ctx, who)
	if err != nil {
		return nil, errCostlyBusy
	}
	if q.running.Acquire(ctx, 1) != nil {
		leave()
		return nil, errCostlyBusy
	}
	began := time.Now()
	tuning.CountRequest(+1) // A turn outlasts the operation, since it includes compressing the answer.
	return sync.OnceFunc(func() {
		tuning.CountRequest(-1)
		time.AfterFunc(restAfter(time.Since(began)), func() { q.running.Release(1) })
		leave()
	}), nil
}

// restAfter is seven times as long while a large image is being drawn. That takes a core and makes collections
// frequent, so there is little to spare.
func restAfter(turn time.Duration) time.Duration {
	if tuning.IsLargeRunning() {
		return 7 * min(turn, maxRest)
	}
	return min(turn, maxRest)
}
