package sale

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

const settleBatch = 1000

var confirm = kv.NewScript(scripts, "confirm.lua")

// queued is a ticket and, if known, its entry in the stream.
type queued struct {
	order.Ticket
	entry string
	// unusable marks an entry that is only to be removed.
	unusable bool
}

// entrant is a buyer in one sale.
type entrant struct{ Voucher, Buyer int64 }

// settle is the batch.RowRunner of tickets. In one transaction it stores each as a live order or as FAILED, and returns
// its row. Any instance may repeat it.
func (s *Service) settle(ctx context.Context, tickets []queued, wait bool) ([]batch.RowResult[*ent.Order], func(), error) {
	var (
		handled []queued
		rows    map[int64]*ent.Order
		decided []*ent.Order
	)
	finish, err := s.writer.Commit(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		tx.AfterCommit(func() { s.dequeue(context.WithoutCancel(ctx), handled, decided) })
		sales, err := voucher.Lock(ctx, tx, wait, slice.Map(tickets, func(t queued) int64 { return t.Voucher })...)
		if err != nil {
			return err
		}
		// After a wait, a sale that is still missing does not exist, and its entries are only removed.
		handled = lo.Filter(tickets, func(t queued, _ int) bool { return wait || sales[t.Voucher] != nil })
		if len(sales) == 0 {
			return nil
		}
		stored, barred, err := standing(ctx, tx, handled)
		if err != nil {
			return err
		}
		if rows, err = order.Find(ctx, tx, stored); err != nil {
			return err
		}
		if decided = s.decide(handled, sales, rows, barred); len(decided) == 0 {
			return nil
		}
		return s.orders.Place(ctx, tx, sales, decided)
	})
	if err != nil {
		s.log.Warn("flash-sale orders could not be stored, and stay queued", "orders", len(tickets), "cause", err.Error())
		return nil, nil, err
	}
	return slice.Map(tickets, func(t queued) batch.RowResult[*ent.Order] {
		return batch.RowResult[*ent.Order]{Locked: rows[t.Key] != nil, Out: rows[t.Key]}
	}), finish, nil
}

// standing finds the tickets that are stored already, and the entrants who are barred: by a live order in the sale, also
// under an earlier account, or because their account is deleted. It is planned afresh, since a sale can make the table
// a hundred times larger within seconds.
func standing(ctx context.Context, tx *outbox.Tx, tickets []queued) (stored []int64, barred map[entrant]struct{}, err error) {
	const live = `SELECT count(*) FROM orders WHERE voucher_id = voucher AND ` + order.HoldsStock
	rows, err := store.Select[order.Ticket](store.Unprepared(ctx), tx, `
		SELECT COALESCE((SELECT id FROM orders WHERE id = k), 0) AS key, voucher, buyer
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS asked(k, voucher, buyer)
		WHERE (SELECT count(*) FROM orders WHERE id = k) + (`+live+` AND buyer_id = buyer)
			+ (SELECT count(*) FROM users WHERE id = buyer AND deleted_at IS NOT NULL)
			+ (SELECT count(*) FROM (`+account.Earlier("buyer")+`) earlier
				WHERE (`+live+` AND buyer_id = earlier_id AND created_at < until) > 0) > 0`,
		slice.Map(tickets, func(t queued) int64 { return t.Key }),
		slice.Map(tickets, func(t queued) int64 { return t.Voucher }),
		slice.Map(tickets, func(t queued) int64 { return t.Buyer }))
	if err != nil {
		return nil, nil, fmt.Errorf("looking for earlier orders: %w", err)
	}
	barred = map[entrant]struct{}{}
	for _, row := range rows {
		if row.Key != 0 {
			stored = append(stored, row.Key)
		} else {
			barred[entrant{row.Voucher, row.Buyer}] = struct{}{}
		}
	}
	return stored, barred, nil
}

// decide returns an order for each ticket that has no row, and adds it to rows.
func (s *Service) decide(tickets []queued, sales map[int64]*voucher.Locked, rows map[int64]*ent.Order,
	barred map[entrant]struct{},
) (decided []*ent.Order) {
	now, sold := time.Now(), map[int64]int{}
	for _, t := range tickets {
		sale, who := sales[t.Voucher], entrant{t.Voucher, t.Buyer}
		if t.unusable || sale == nil || rows[t.Key] != nil {
			continue
		}
		if sale.IsSelling(now) && sold[sale.ID] < sale.Stock && !lo.HasKey(barred, who) && !t.IsOverdue() {
			rows[t.Key] = s.orders.NewOrder(t.Ticket, sale)
			barred[who] = struct{}{}
			sold[sale.ID]++
		} else {
			rows[t.Key] = t.Row(order.Failed, sale.Price)
		}
		decided = append(decided, rows[t.Key])
	}
	return decided
}

// dequeue takes settled tickets out of their streams, and drops a sale whose copy in Redis disagrees with what was
// decided. If it cannot, the tickets are settled again, to no effect.
func (s *Service) dequeue(ctx context.Context, tickets []queued, decided []*ent.Order) {
	entries, verdicts := map[int64][]string{}, map[int64][]any{}
	for _, t := range tickets {
		if t.entry != "" {
			entries[t.Voucher] = append(entries[t.Voucher], t.entry)
		}
	}
	for _, row := range decided {
		verdicts[row.VoucherID] = append(verdicts[row.VoucherID], row.BuyerID, redisValue(order.TicketOf(row)), order.StatusOf(row).IsLive())
	}
	_ = kv.Run(ctx, s.redis, func(pipe redis.Pipeliner) {
		for id, args := range verdicts {
			confirm.Queue(ctx, pipe, []string{s.saleKey(id)}, args...)
		}
		for id, ids := range entries {
			pipe.XDel(ctx, s.queueKey(id), ids...)
		}
	})
}
