package voucher

import (
	"context"
	_ "embed"
	"fmt"

	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const settleBatch = 1000

var (
	//go:embed confirm.lua
	confirmSource string
	confirm       = kv.NewScript(confirmSource)
)

// queued is a ticket and, if known, its entry in the stream.
type queued struct {
	Ticket
	entry string
	// unusable marks an entry that is only to be removed.
	unusable bool
}

type holding struct {
	Voucher int64 `sql:"voucher_id"`
	Buyer   int64 `sql:"buyer_id"`
}

// settle stores tickets as UNPAID or FAILED, in one transaction, and returns
// their rows: nil for an unknown voucher. Any instance may repeat it.
func (s *Service) settle(ctx context.Context, tickets []queued) ([]*ent.Order, error) {
	var (
		rows    map[int64]*ent.Order
		decided []*ent.Order
	)
	voucherIDs := slice.Map(tickets, func(t queued) int64 { return t.Voucher })
	err := s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		vouchers, err := lockVouchers(ctx, tx, voucherIDs...)
		if err != nil {
			return err
		}
		if rows, err = findOrders(ctx, tx, slice.Map(tickets, func(t queued) int64 { return t.Key })); err != nil {
			return err
		}
		holders, err := store.Select[holding](ctx, tx, `
			SELECT voucher_id, buyer_id FROM unnest($1::bigint[], $2::bigint[]) AS asked(v, b)
			CROSS JOIN orders WHERE voucher_id = v AND buyer_id = b AND `+holdsStock,
			voucherIDs, slice.Map(tickets, func(t queued) int64 { return t.Buyer }))
		if err != nil {
			return err
		}
		var sold map[int64]int
		if decided, sold = s.decide(tickets, vouchers, rows, lo.Keyify(holders)); len(decided) == 0 {
			return nil
		}
		if err := InsertOrders(ctx, tx.Tx, decided); err != nil {
			return err
		}
		return s.takeStock(ctx, tx, sold)
	})
	if err != nil {
		return nil, err
	}
	s.dequeue(ctx, tickets, decided)
	s.changes.Announce()
	return slice.Map(tickets, func(t queued) *ent.Order { return rows[t.Key] }), nil
}

// decide adds to rows an order for each ticket that has none.
func (s *Service) decide(tickets []queued, vouchers map[int64]*ent.Voucher, rows map[int64]*ent.Order, holders map[holding]struct{},
) (decided []*ent.Order, sold map[int64]int) {
	sold = map[int64]int{}
	for _, t := range tickets {
		voucher, place := vouchers[t.Voucher], holding{t.Voucher, t.Buyer}
		if t.unusable || voucher == nil || rows[t.Key] != nil {
			continue
		}
		status := Failed
		if sold[t.Voucher] < voucher.Stock && !lo.HasKey(holders, place) && t.age() <= pendingLife {
			status, holders[place] = Unpaid, struct{}{}
			sold[t.Voucher]++
		}
		rows[t.Key] = t.order(status, voucher.Price)
		rows[t.Key].PayBy = s.payBy()
		decided = append(decided, rows[t.Key])
	}
	return decided, sold
}

func (s *Service) takeStock(ctx context.Context, tx *outbox.Tx, sold map[int64]int) error {
	for id, amount := range sold {
		tx.Drop(s.vouchers.Key(id))
		changed, err := tx.Exec(ctx, `UPDATE vouchers SET stock = stock - $2 WHERE id = $1 AND stock >= $2`, id, amount)
		if err != nil {
			return err
		}
		if changed == 0 {
			return fmt.Errorf("the stock of locked voucher %d fell below %d", id, amount)
		}
	}
	return nil
}

// dequeue takes settled tickets out of their streams. If it cannot, they are
// settled again, to no effect.
func (s *Service) dequeue(ctx context.Context, tickets []queued, decided []*ent.Order) {
	entries, verdicts := map[int64][]string{}, map[int64][]any{}
	for _, t := range tickets {
		if t.entry != "" {
			entries[t.Voucher] = append(entries[t.Voucher], t.entry)
		}
	}
	for _, row := range decided {
		verdicts[row.VoucherID] = append(verdicts[row.VoucherID], row.BuyerID, TicketOf(row).stub(), Status(row.Status).IsLive())
	}
	_ = s.redis.Run(ctx, func(pipe redis.Pipeliner) {
		for id, args := range verdicts {
			confirm.Queue(ctx, pipe, []string{s.saleKey(id)}, args...)
		}
		for id, ids := range entries {
			pipe.XDel(ctx, s.queueKey(id), ids...)
		}
	})
}
