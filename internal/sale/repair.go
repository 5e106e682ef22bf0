package sale

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"
	"github.com/samber/lo/mutable"

	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// abandonedAfter is how long an entry is left to the instance that queued it.
	abandonedAfter = 3 * time.Second
	// watchedFor outlasts a sale's copy in Redis and the last entry that it queued.
	watchedFor = kv.MaxTTL + 2*time.Minute
)

// repairState is what repairSales remembers between passes.
type repairState struct {
	// differences holds how each sale differed from SQL at the last pass.
	differences map[int64]string
	backlog     atomic.Int64
}

// loadedKey is a sorted set of sales, by when they were last built.
func (s *Service) loadedKey() string { return s.redis.Key("sales") }

// Backlog is how many tickets were queued at the last look.
func (s *Service) Backlog() int64 { return s.repair.backlog.Load() }

// repairSales settles the tickets that dead instances left. It also drops a sale from Redis if its stock has differed
// from SQL in the same way for two passes.
func (s *Service) repairSales(ctx context.Context) error {
	sales, err := s.compareSales(ctx)
	if err != nil {
		return err
	}
	differences, backlog := map[int64]string{}, int64(0)
	// A sale whose row is locked uses up the pass, so it must not always come first.
	mutable.Shuffle(sales)
	for _, sale := range sales {
		differences[sale.id] = sale.difference
		backlog += sale.queued
		if sale.queued > 0 {
			err = errors.Join(err, s.settleQueue(ctx, sale.id, time.Now().Add(-abandonedAfter)))
		}
		if sale.difference != "" && s.repair.differences[sale.id] == sale.difference {
			err = errors.Join(err, s.redis.Delete(ctx, s.saleKey(sale.id)))
		}
	}
	s.repair.differences = differences
	s.repair.backlog.Store(backlog)
	return err
}

type comparison struct {
	id, queued int64
	// difference is empty if Redis agrees with SQL, or is ahead by its queue.
	difference string
}

func (s *Service) compareSales(ctx context.Context) ([]comparison, error) {
	listed, err := kv.Do(ctx, s.redis, func(pipe redis.Pipeliner) *redis.StringSliceCmd {
		pipe.ZRemRangeByScore(ctx, s.loadedKey(), "0", fmt.Sprint(time.Now().Add(-watchedFor).Unix()))
		return pipe.ZRange(ctx, s.loadedKey(), 0, -1)
	})
	if err != nil || len(listed.Val()) == 0 {
		return nil, err
	}
	ids := slice.Map(listed.Val(), parseID)
	lengths, copies := make([]*redis.IntCmd, len(ids)), make([]*redis.SliceCmd, len(ids))
	err = kv.Run(ctx, s.redis, func(pipe redis.Pipeliner) {
		for i, id := range ids {
			copies[i], lengths[i] = pipe.HMGet(ctx, s.saleKey(id), "stock", "returned"), pipe.XLen(ctx, s.queueKey(id))
		}
	})
	if err != nil {
		return nil, err
	}
	vouchers, err := s.vouchers.Fresh(ctx, ids)
	if err != nil {
		return nil, err
	}
	sales := make([]comparison, len(ids))
	for i, id := range ids {
		sales[i] = comparison{id: id, queued: lengths[i].Val()}
		if row, fields := vouchers[id], copies[i].Val(); row != nil && fields[0] != nil && sales[i].queued == 0 {
			const form = "%v left and %v returned"
			if copied, stored := fmt.Sprintf(form, fields...), fmt.Sprintf(form, row.Stock, row.Returned); copied != stored {
				sales[i].difference = "Redis has " + copied + ", but SQL has " + stored
			}
		}
	}
	return sales, nil
}

// settleQueue settles a stream's entries up to a time. It deletes an entry that names no ticket or no user, so that one
// cannot block the rest.
func (s *Service) settleQueue(ctx context.Context, id int64, upTo time.Time) error {
	for {
		read, err := kv.Do(ctx, s.redis, func(pipe redis.Pipeliner) *redis.XMessageSliceCmd {
			return pipe.XRangeN(ctx, s.queueKey(id), "-", fmt.Sprint(upTo.UnixMilli()), settleBatch)
		})
		if err != nil || len(read.Val()) == 0 {
			return err
		}
		tickets := slice.Map(read.Val(), func(message redis.XMessage) queued { return parseEntry(message, id) })
		buyers := slice.Map(tickets, func(t queued) int64 { return t.Buyer })
		users, err := s.db.Ent().User.Query().Where(store.In(entuser.FieldID, buyers)).IDs(ctx)
		if err != nil {
			return fmt.Errorf("finding queued buyers: %w", err)
		}
		known := lo.Keyify(users)
		for i, t := range tickets {
			tickets[i].unusable = t.unusable || !lo.HasKey(known, t.Buyer)
		}
		_, finish, err := s.settle(ctx, tickets, true)
		if err != nil {
			return err
		}
		if finish(); len(tickets) < settleBatch {
			return nil
		}
	}
}

func parseEntry(message redis.XMessage, voucherID int64) queued {
	buyer := parseID(fmt.Sprint(message.Values["buyer"]))
	ticket, err := parseRedisValue(fmt.Sprint(message.Values["ticket"]), buyer, voucherID)
	return queued{Ticket: ticket, entry: message.ID, unusable: err != nil}
}

// parseID returns 0, which names no row, for anything but a number.
func parseID(text string) int64 {
	id, _ := strconv.ParseInt(text, 10, 64)
	return id
}
