package batch

import (
	"context"
	"sync"

	"github.com/tandian/tandian/internal/platform/fair"
)

// maxWaiting bounds the connections that wait for locked rows.
const maxWaiting = 4

// RowBatcher batches writes that each lock one row, such as a blog's. A row that someone else has locked holds up only
// the calls for that row: the shared batch skips it, and those calls wait together in a batch of their own.
type RowBatcher[In, Out any] struct {
	shared  *Batcher[In, RowResult[Out]]
	size    int
	run     RowRunner[In, Out]
	waiting *fair.Semaphore

	mu    sync.Mutex
	byRow map[int64]*rowQueue[In, Out]
}

// RowResult is what became of one input.
type RowResult[Out any] struct {
	// Locked is false if the row was skipped or does not exist.
	Locked bool
	Out    Out
	// finish is shared by the batch.
	finish func()
}

// RowRunner gives one result for each input. Unless told to wait, it must skip the rows that are locked already.
// finish is the work after the commit, which the callers wait for and the next batch does not.
type RowRunner[In, Out any] func(ctx context.Context, inputs []In, wait bool) (_ []RowResult[Out], finish func(), _ error)

func (run RowRunner[In, Out]) start(ctx context.Context, inputs []In, wait bool) ([]RowResult[Out], error) {
	results, finish, err := run(ctx, inputs, wait)
	if err != nil {
		return nil, err
	}
	finish = sync.OnceFunc(finish)
	go finish() // The callers may all have given up.
	for i := range results {
		results[i].finish = finish
	}
	return results, nil
}

type rowQueue[In, Out any] struct {
	batcher *Batcher[In, RowResult[Out]]
	callers int
}

// NewRowBatcher returns a RowBatcher whose batches hold up to size calls.
func NewRowBatcher[In, Out any](size int, run RowRunner[In, Out]) *RowBatcher[In, Out] {
	skipping := func(ctx context.Context, inputs []In) ([]RowResult[Out], error) { return run.start(ctx, inputs, false) }
	return &RowBatcher[In, Out]{
		shared: New(Limits{Workers: 1, Size: size}, skipping), size: size, run: run,
		waiting: fair.New(maxWaiting, 1), byRow: map[int64]*rowQueue[In, Out]{},
	}
}

// Do returns the output for in, which is zero if its row does not exist.
func (b *RowBatcher[In, Out]) Do(ctx context.Context, row int64, in In) (Out, error) {
	result, err := b.shared.Do(ctx, in)
	if err == nil && !result.Locked {
		result, err = b.join(row).Do(ctx, in)
		b.leave(row)
	}
	if err == nil {
		result.finish()
	}
	return result.Out, err
}

func (b *RowBatcher[In, Out]) join(row int64) *Batcher[In, RowResult[Out]] {
	waitForRow := func(ctx context.Context, inputs []In) ([]RowResult[Out], error) {
		release, err := b.waiting.Acquire(ctx, fair.Caller{ID: row}, 0)
		if err != nil {
			return nil, err
		}
		defer release()
		return b.run.start(ctx, inputs, true)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byRow[row] == nil {
		b.byRow[row] = &rowQueue[In, Out]{batcher: New(Limits{Workers: 1, Size: b.size}, waitForRow)}
	}
	b.byRow[row].callers++
	return b.byRow[row].batcher
}

func (b *RowBatcher[In, Out]) leave(row int64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byRow[row].callers--; b.byRow[row].callers == 0 {
		delete(b.byRow, row)
	}
}
