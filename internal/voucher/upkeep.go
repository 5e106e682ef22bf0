package voucher

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// abandonedAfter is how long an entry is left to the instance that queued it.
	abandonedAfter = 3 * time.Second
	// tendedFor outlasts a sale's state and the last entry that it queued.
	tendedFor = kv.MaxTTL + 2*time.Minute
)

// upkeep is what tend remembers between passes.
type upkeep struct {
	suspects map[int64]string
	backlog  atomic.Int64
}

// loadedKey is a sorted set of sales, by when they were last built.
func (s *Service) loadedKey() string { return s.redis.Key("sales") }

// Backlog is how many tickets were queued at the last look.
func (s *Service) Backlog() int64 { return s.upkeep.backlog.Load() }

// tend settles what dead instances left, and drops a sale whose stock has
// differed from SQL in the same way for two passes.
func (s *Service) tend(ctx context.Context) error {
	sales, err := s.compareSales(ctx)
	if err != nil {
		return err
	}
	suspects, backlog := map[int64]string{}, int64(0)
	for _, sale := range sales {
		if backlog += sale.queued; sale.queued > 0 {
			err = errors.Join(err, s.rescue(ctx, sale.id, time.Now().Add(-abandonedAfter)))
		}
		if suspects[sale.id] = sale.difference; sale.difference != "" && s.upkeep.suspects[sale.id] == sale.difference {
			err = errors.Join(err, s.redis.Delete(ctx, s.saleKey(sale.id)))
		}
	}
	s.upkeep.suspects = suspects
	s.upkeep.backlog.Store(backlog)
	return err
}

type comparison struct {
	id, queued int64
	// difference is empty if Redis agrees with SQL, or is ahead by its queue.
	difference string
}

func (s *Service) compareSales(ctx context.Context) ([]comparison, error) {
	listed, err := kv.Do(ctx, s.redis, func(pipe redis.Pipeliner) *redis.StringSliceCmd {
		pipe.ZRemRangeByScore(ctx, s.loadedKey(), "0", fmt.Sprint(time.Now().Add(-tendedFor).Unix()))
		return pipe.ZRange(ctx, s.loadedKey(), 0, -1)
	})
	if err != nil || len(listed.Val()) == 0 {
		return nil, err
	}
	ids := slice.Map(listed.Val(), func(member string) int64 { id, _ := strconv.ParseInt(member, 10, 64); return id })
	lengths, states := make([]*redis.IntCmd, len(ids)), make([]*redis.SliceCmd, len(ids))
	err = s.redis.Run(ctx, func(pipe redis.Pipeliner) {
		for i, id := range ids {
			states[i], lengths[i] = pipe.HMGet(ctx, s.saleKey(id), "stock", "returned"), pipe.XLen(ctx, s.queueKey(id))
		}
	})
	if err != nil {
		return nil, err
	}
	vouchers, err := s.load(ctx, ids)
	if err != nil {
		return nil, err
	}
	sales := make([]comparison, len(ids))
	for i, id := range ids {
		sales[i] = comparison{id: id, queued: lengths[i].Val()}
		if row, state := vouchers[id], states[i].Val(); row != nil && state[0] != nil && sales[i].queued == 0 {
			const form = "%v left and %v returned"
			if copied, stored := fmt.Sprintf(form, state...), fmt.Sprintf(form, row.Stock, row.Returned); copied != stored {
				sales[i].difference = "Redis has " + copied + ", but SQL has " + stored
			}
		}
	}
	return sales, nil
}

// rescue settles a stream's entries up to a time. It deletes an entry that names
// no ticket or no user, so that one cannot block the rest.
func (s *Service) rescue(ctx context.Context, id int64, upTo time.Time) error {
	for {
		read, err := kv.Do(ctx, s.redis, func(pipe redis.Pipeliner) *redis.XMessageSliceCmd {
			return pipe.XRangeN(ctx, s.queueKey(id), "-", fmt.Sprint(upTo.UnixMilli()), settleBatch)
		})
		if err != nil || len(read.Val()) == 0 {
			return err
		}
		tickets := slice.Map(read.Val(), func(message redis.XMessage) queued { return parseEntry(message, id) })
		users, err := store.Select[int64](ctx, s.db, `SELECT id FROM users WHERE id = ANY($1)`,
			slice.Map(tickets, func(t queued) int64 { return t.Buyer }))
		if err != nil {
			return err
		}
		for i, t := range tickets {
			if !slices.Contains(users, t.Buyer) {
				tickets[i].unusable = true
			}
		}
		if _, err := s.settle(ctx, tickets); err != nil || len(tickets) < settleBatch {
			return err
		}
	}
}

func parseEntry(message redis.XMessage, voucher int64) queued {
	buyer, _ := strconv.ParseInt(fmt.Sprint(message.Values["buyer"]), 10, 64) // 0 is no user
	ticket, err := parseStub(fmt.Sprint(message.Values["ticket"]), buyer, voucher)
	return queued{Ticket: ticket, entry: message.ID, unusable: err != nil}
}

// Audit checks that stock plus live orders is what was issued, and that Redis agrees.
func (s *Service) Audit(ctx context.Context, report *audit.Report) error {
	err := report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: "vouchers", Column: "stock", Base: "issued", Changed: s.invalidate,
		Totals: `SELECT voucher_id AS owner, -count(*) AS total FROM orders WHERE ` + holdsStock + ` GROUP BY voucher_id`,
	})
	if err != nil {
		return err
	}
	first, err := s.compareSales(ctx)
	if err != nil || !slices.ContainsFunc(first, func(c comparison) bool { return c.difference != "" }) {
		return err
	}
	time.Sleep(audit.Settling)
	second, err := s.compareSales(ctx)
	for _, sale := range second {
		if sale.difference != "" && slices.Contains(first, sale) {
			drop := func() error { return s.redis.Delete(ctx, s.saleKey(sale.id)) }
			err = errors.Join(err, report.Differs(drop, "sale %d: %s", sale.id, sale.difference))
		}
	}
	return err
}
