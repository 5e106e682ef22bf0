package order

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tandian/tandian/internal/platform/outbox"
)

// turns lets one transaction of this instance at a time wait for each voucher's row. Otherwise the payments for one
// large sale, or for a voucher that someone has left locked, would take every connection in the pool.
type turns struct {
	mu        sync.Mutex
	byVoucher map[int64]*turn
}

type turn struct {
	taken   chan struct{}
	callers int
}

// turnTimeout bounds the wait for a turn and its transaction together.
const turnTimeout = 5 * time.Second

// inTurn runs a transaction that will lock one voucher.
func (s *Service) inTurn(ctx context.Context, voucherID int64, write func(context.Context, *outbox.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	mine := s.turns.join(voucherID)
	defer s.turns.leave(voucherID)
	select {
	case mine.taken <- struct{}{}:
		defer func() { <-mine.taken }()
		return s.writer.Tx(ctx, write)
	case <-ctx.Done():
		return fmt.Errorf("waiting for voucher %d: %w", voucherID, ctx.Err())
	}
}

func (t *turns) join(voucherID int64) *turn {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byVoucher == nil {
		t.byVoucher = map[int64]*turn{}
	}
	if t.byVoucher[voucherID] == nil {
		t.byVoucher[voucherID] = &turn{taken: make(chan struct{}, 1)}
	}
	t.byVoucher[voucherID].callers++
	return t.byVoucher[voucherID]
}

func (t *turns) leave(voucherID int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byVoucher[voucherID].callers--
	if t.byVoucher[voucherID].callers == 0 {
		delete(t.byVoucher, voucherID)
	}
}
