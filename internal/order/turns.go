package order

import (
	"context"
	"fmt"
	"time"

	"github.com/tandian/tandian/internal/platform/outbox"
)

// turnTimeout bounds the wait for a turn and its transaction together.
const turnTimeout = 5 * time.Second

// inTurn runs a transaction that will lock one voucher. On each instance, only one at a time waits for that row.
// Otherwise the payments for one large sale, or for a voucher that someone has left locked, would take every
// connection in the pool.
func (s *Service) inTurn(ctx context.Context, voucherID int64, write func(context.Context, *outbox.Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, turnTimeout)
	defer cancel()
	done, err := s.turns.Wait(ctx, voucherID)
	if err != nil {
		return fmt.Errorf("waiting for voucher %d: %w", voucherID, err)
	}
	defer done()
	return s.writer.Tx(ctx, write)
}
