package batch

import (
	"context"
	"sync"
)

// maxWaiting bounds the connections that wait for locked rows.
const maxWaiting = 4

// RowBatcher batches writes that each lock one row, such as a blog's. A row that
// someone else has locked holds up only the calls for that row: the shared batch
// skips it, and those calls wait together in a batch of their own.
type RowBatcher[In, Out any] struct {
	shared *Batcher[In, *Out]
	size   int
	run    RowRunner[In, Out]
	turns  chan struct{}

	mu    sync.Mutex
	byRow map[int64]*rowQueue[In, Out]
}

// RowRunner gives one output for each input, which is nil if its row could not
// be locked. Unless told to wait, it must skip the rows that are locked already.
type RowRunner[In, Out any] func(ctx context.Context, inputs []In, wait bool) ([]*Out, error)

type rowQueue[In, Out any] struct {
	batcher *Batcher[In, *Out]
	callers int
}

// NewRowBatcher returns a RowBatcher whose batches hold up to size calls.
func NewRowBatcher[In, Out any](size int, run RowRunner[In, Out]) *RowBatcher[In, Out] {
	skipping := func(ctx context.Context, inputs []In) ([]*Out, error) { return run(ctx, inputs, false) }
	return &RowBatcher[In, Out]{
		shared: New(Limits{Workers: 1, Size: size}, skipping), size: size, run: run,
		turns: make(chan struct{}, maxWaiting), byRow: map[int64]*rowQueue[In, Out]{},
	}
}

// Do returns the output for in, or nil if its row does not exist.
func (b *RowBatcher[In, Out]) Do(ctx context.Context, row int64, in In) (*Out, error) {
	out, err := b.shared.Do(ctx, in)
	if out != nil || err != nil {
		return out, err
	}
	queue := b.join(row)
	defer b.leave(row)
	return queue.Do(ctx, in)
}

func (b *RowBatcher[In, Out]) join(row int64) *Batcher[In, *Out] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byRow[row] == nil {
		b.byRow[row] = &rowQueue[In, Out]{batcher: New(Limits{Workers: 1, Size: b.size}, b.runWaiting)}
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

func (b *RowBatcher[In, Out]) runWaiting(ctx context.Context, inputs []In) ([]*Out, error) {
	select {
	case b.turns <- struct{}{}:
		defer func() { <-b.turns }()
		return b.run(ctx, inputs, true)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
