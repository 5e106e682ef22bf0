package voucher

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"slices"
	"strconv"
	"time"

	"github.com/go-redsync/redsync/v4"
	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// lockLife is how long a dead builder holds up a sale. The lock only saves
	// work: the lease keeps two builders from mixing their results.
	lockLife       = 2 * time.Second
	rebuildTimeout = time.Minute
)

var (
	//go:embed lease.lua
	leaseSource string
	lease       = kv.NewScript(leaseSource)
	//go:embed fill.lua
	fillSource string
	fill       = kv.NewScript(fillSource)
)

// rebuild loads a sale into Redis, once for all who wait. It may return without
// success, if a change to SQL broke its lease.
func (s *Service) rebuild(ctx context.Context, id int64) error {
	voucher, err := s.vouchers.Get(ctx, id)
	if voucher == nil {
		return cmp.Or[error](err, fault.Missing("id", "voucher"))
	}
	if !IsFlash(voucher) {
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
		defer func() { _, _ = lock.UnlockContext(ctx) }() // it expires anyway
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
	// Nobody is admitted to a cold sale, so its stream stays empty after this.
	if err := s.rescue(ctx, id, time.Now().Add(time.Hour)); err != nil {
		return err
	}
	token, keys := rand.Text(), []string{s.saleKey(id), s.queueKey(id)}
	verdict, err := lease.Run(ctx, s.redis, keys, token, int(kv.MaxTTL.Seconds()))
	if err != nil || verdict.Val() != "leased" {
		return err
	}
	err = s.redis.Run(ctx, func(pipe redis.Pipeliner) {
		pipe.ZAdd(ctx, s.loadedKey(), redis.Z{Score: float64(time.Now().Unix()), Member: id})
		pipe.Expire(ctx, s.loadedKey(), tendedFor)
	})
	if err != nil {
		return err
	}
	voucher, holders, err := s.snapshot(ctx, id)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(holders, 2000) {
		args := []any{token}
		for _, t := range chunk {
			args = append(args, t.Buyer, t.stub())
		}
		if _, err := fill.Run(ctx, s.redis, keys[:1], args...); err != nil {
			return err
		}
		_, _ = lock.ExtendContext(ctx) // see lockLife
	}
	ends := voucher.EndsAt.UnixMilli()
	if voucher.Withdrawn {
		ends = 0
	}
	_, err = fill.Run(ctx, s.redis, keys[:1], token,
		"begins", voucher.BeginsAt.UnixMilli(), "ends", ends, "price", voucher.Price, "returned", voucher.Returned, "stock", voucher.Stock)
	return err
}

// snapshot reads a sale's stock and its holders at one instant.
func (s *Service) snapshot(ctx context.Context, id int64) (voucher *ent.Voucher, holders []Ticket, err error) {
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		locked, err := lockVouchers(ctx, tx, id)
		if voucher = locked[id]; voucher == nil {
			return cmp.Or[error](err, fault.Missing("id", "voucher"))
		}
		holders, err = store.Select[Ticket](ctx, tx, `
			SELECT id AS key, buyer_id AS buyer, voucher_id AS voucher, created_at AS at FROM orders WHERE voucher_id = $1 AND `+holdsStock, id)
		return err
	})
	return voucher, holders, err
}
