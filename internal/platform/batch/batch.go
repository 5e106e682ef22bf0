// Package batch is the one way to batch: calls that arrive while the workers
// are busy share the next round trip. Nobody waits for a batch to fill.
package batch

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	// maxQueue turns overload into a refusal rather than a growing queue.
	maxQueue = 20_000
	timeout  = 5 * time.Second
)

// Limits bound a Batcher.
type Limits struct{ Workers, Size int }

// Batcher runs calls in batches. A call joins only a batch that has not begun,
// so it sees all that was committed before it.
type Batcher[In, Out any] struct {
	run    func(context.Context, []In) ([]Out, error)
	limits Limits

	mu      sync.Mutex
	queue   []*Call[In, Out]
	workers int
}

// Call is one submitted input.
type Call[In, Out any] struct {
	caller context.Context
	in     In
	out    Out
	err    error
	done   chan struct{}
}

// New returns a Batcher whose run gives one output for each input, in order.
func New[In, Out any](limits Limits, run func(context.Context, []In) ([]Out, error)) *Batcher[In, Out] {
	return &Batcher[In, Out]{run: run, limits: limits}
}

// Do submits in and waits for its output.
func (b *Batcher[In, Out]) Do(ctx context.Context, in In) (Out, error) {
	return b.Submit(ctx, in).Wait(ctx)
}

// Submit queues in. It is left out if ctx ends before its batch begins.
func (b *Batcher[In, Out]) Submit(ctx context.Context, in In) *Call[In, Out] {
	call := &Call[In, Out]{caller: ctx, in: in, done: make(chan struct{})}
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.queue) >= maxQueue {
		call.fail(fault.Outage(errors.New("too many calls are waiting for a store")))
		return call
	}
	b.queue = append(b.queue, call)
	if b.workers < b.limits.Workers && len(b.queue) == 1 {
		b.workers++
		go b.work()
	}
	return call
}

// Wait returns the call's output, or gives up when ctx ends.
func (c *Call[In, Out]) Wait(ctx context.Context) (Out, error) {
	select {
	case <-c.done:
		return c.out, c.err
	case <-ctx.Done():
		var none Out
		return none, ctx.Err()
	}
}

func (c *Call[In, Out]) fail(err error) {
	c.err = err
	close(c.done)
}

func (b *Batcher[In, Out]) work() {
	for {
		// Requests that are ready to run get to join this batch.
		runtime.Gosched()
		calls := b.take()
		if calls == nil {
			return
		}
		b.serve(calls)
	}
}

// take returns the next batch, or nil after retiring the worker.
func (b *Batcher[In, Out]) take() []*Call[In, Out] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.queue) == 0 {
		b.queue = nil
		b.workers--
		return nil
	}
	size := min(len(b.queue), b.limits.Size)
	calls := b.queue[:size:size]
	b.queue = b.queue[size:]
	return calls
}

func (b *Batcher[In, Out]) serve(calls []*Call[In, Out]) {
	wanted, inputs := calls[:0], make([]In, 0, len(calls))
	for _, call := range calls {
		if err := call.caller.Err(); err != nil {
			call.fail(err)
			continue
		}
		wanted, inputs = append(wanted, call), append(inputs, call.in)
	}
	if len(wanted) == 0 {
		return
	}
	outputs, err := b.runSafely(inputs)
	for i, call := range wanted {
		if err != nil {
			call.fail(err)
			continue
		}
		call.out = outputs[i]
		close(call.done)
	}
}

func (b *Batcher[In, Out]) runSafely(inputs []In) (outputs []Out, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a batch: %v\n%s", cause, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	return b.run(ctx, inputs)
}
