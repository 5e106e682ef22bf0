package sale

import (
	"context"
	"crypto/rand"
	"embed"
	"slices"
	"strconv"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

const (
	// lockLife is how long a dead builder holds up a sale. The lock only saves work: it is the lease that keeps two
	// builders from mixing their results.
	lockLife       = 2 * time.Second
	rebuildTimeout = time.Minute
	// holdersAtOnce keeps one call of fill.lua short.
	holdersAtOnce = 2000
)

//go:embed *.lua
var scripts embed.FS

var (
	lease = kv.NewScript(scripts, "lease.lua")
	fill  = kv.NewScript(scripts, "fill.lua")
)

// rebuild loads a sale into Redis, once for all who wait. It may return without success, if a change to SQL broke its
// lease.
func (s *Service) rebuild(ctx context.Context, id int64) error {
	sale, err := s.vouchers.Get(ctx, id)
	if err != nil {
		return err
	}
	if sale == nil {
		return fault.Missing("id", "voucher")
	}
	if !voucher.IsFlash(sale) {
		return input.Refuse("id", "is an ordinary voucher; use buyVoucher")
	}
	done := s.rebuilds.DoChan(strconv.FormatInt(id, 10), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rebuildTimeout)
		defer cancel()
		lock := s.locks.NewMutex(s.saleKey(id)+":lock", redsync.WithExpiry(lockLife), redsync.WithTimeoutFactor(0.5),
			redsync.WithRetryDelay(10*time.Millisecond), redsync.WithTries(400))
		if err := lock.LockContext(ctx); err != nil {
			return nil, fault.Outage(err)
		}
		defer func() { _, _ = lock.UnlockContext(ctx) }() // It expires anyway.
		return nil, s.build(ctx, id, lock)
	})
	select {
	case result := <-done:
		return result.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Service) build(ctx context.Context, id int64, lock *redsync.Mutex) error {
	// Nobody is admitted to a sale that Redis lacks, so its stream stays empty after this.
	if err := s.settleQueue(ctx, id, time.Now().Add(time.Hour)); err != nil {
		return err
	}
	token, keys := rand.Text(), []string{s.saleKey(id), s.queueKey(id)}
	verdict, err := lease.Run(ctx, s.redis, keys, token, int(kv.MaxTTL.Seconds()))
	if err != nil || verdict.Val() != "leased" {
		return err
	}
	err = kv.Run(ctx, s.redis, func(pipe redis.Pipeliner) {
		pipe.ZAdd(ctx, s.loadedKey(), redis.Z{Score: float64(time.Now().Unix()), Member: id})
		pipe.Expire(ctx, s.loadedKey(), watchedFor)
	})
	if err != nil {
		return err
	}
	sale, holders, err := s.snapshot(ctx, id)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(holders, holdersAtOnce) {
		args := []any{token}
		for _, held := range chunk {
			args = append(args, held.Buyer, redisValue(held))
		}
		if _, err := fill.Run(ctx, s.redis, keys[:1], args...); err != nil {
			return err
		}
		_, _ = lock.ExtendContext(ctx) // Losing the lock costs only repeated work.
	}
	_, err = fill.Run(ctx, s.redis, keys[:1], token, "begins", sale.BeginsAt.UnixMilli(), "ends", lastAdmission(sale),
		"price", sale.Price, "returned", sale.Returned, "stock", sale.Stock)
	return err
}

// lastAdmission is the time, in milliseconds, from which Redis answers SALE_ENDED.
func lastAdmission(sale *voucher.Locked) int64 {
	if !sale.IsSelling(time.Now()) {
		return 0
	}
	return lo.Earliest(*sale.EndsAt, lo.FromPtrOr(sale.ValidUntil, *sale.EndsAt)).UnixMilli()
}

// snapshot reads a sale's stock and its live orders at one instant. An order is also listed under the later accounts
// that it counts against, as account.Earlier has them. Those come first, so that a person's own order replaces them.
func (s *Service) snapshot(ctx context.Context, id int64) (sale *voucher.Locked, holders []order.Ticket, err error) {
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if sale, err = voucher.LockOne(ctx, tx, id); err != nil {
			return err
		}
		holders, err = store.Select[order.Ticket](ctx, tx, `
			WITH live AS (SELECT id AS key, buyer_id, created_at AS at FROM orders WHERE voucher_id = $1 AND `+order.HoldsStock+`)
			SELECT key, buyer, at FROM (
				SELECT key, COALESCE(successor_id, buyer_id) AS buyer, at, buyer_id FROM live JOIN users u ON u.id = buyer_id
				UNION ALL
				SELECT key, heir_id, at, buyer_id FROM live JOIN former_phones ON user_id = buyer_id WHERE heir_id <> 0 AND at < left_at
			) held ORDER BY buyer = buyer_id, at`, id)
		return err
	})
	return sale, holders, err
}
