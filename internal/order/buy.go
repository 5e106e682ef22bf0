package order

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/idempotency"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/voucher"
)

// Buy orders an ordinary voucher.
func (s *Service) Buy(ctx context.Context, by actor.Actor, voucherID int64, key *string) (*ent.Order, error) {
	if err := by.RequireActive(); err != nil {
		return nil, err
	}
	once := idempotency.Key{
		UserID: by.UserID, Operation: "buyVoucher", Client: key, Input: idempotency.Input{"voucher": voucherID},
	}
	release, err := s.awaitVoucher(ctx, voucherID)
	if err != nil {
		return nil, err
	}
	defer release()
	return outbox.Result(fair.Holding(ctx), s.writer, func(ctx context.Context, tx *outbox.Tx) (*ent.Order, error) {
		id, err := once.Once(ctx, tx.Tx, func() (int64, error) { return s.buy(ctx, tx, NewTicket(by.UserID, voucherID)) })
		if err != nil {
			return nil, err
		}
		return tx.Ent().Order.Get(ctx, id)
	})
}

func (s *Service) buy(ctx context.Context, tx *outbox.Tx, ticket Ticket) (int64, error) {
	offer, err := voucher.LockOne(ctx, tx, ticket.Voucher)
	switch {
	case err != nil:
		return 0, err
	case voucher.IsFlash(offer.Voucher):
		return 0, input.Refuse("id", "is a flash sale; use seckillVoucher")
	case !offer.IsSelling(time.Now()):
		return 0, fault.Refuse(fault.SaleEnded, "id", "this voucher is no longer on sale")
	}
	if err := checkLimit(ctx, tx, offer, ticket.Buyer); err != nil {
		return 0, err
	}
	return ticket.Key, s.Place(ctx, tx, map[int64]*voucher.Locked{offer.ID: offer}, []*ent.Order{s.NewOrder(ticket, offer)})
}

// checkLimit also counts the orders of the buyer's earlier accounts, so that signing up again resets nothing.
func checkLimit(ctx context.Context, tx *outbox.Tx, offer *voucher.Locked, buyerID int64) error {
	limit := voucher.LimitPerUser(offer.Voucher)
	if limit == nil {
		return nil
	}
	held, err := store.SelectOne[int](store.Unprepared(ctx), tx, `
		SELECT count(DISTINCT o.id) FROM (`+account.Earlier("$1")+` UNION ALL SELECT $1, $3) buyers
		JOIN orders o ON buyer_id = earlier_id AND created_at < until
		WHERE voucher_id = $2 AND status IN ('UNPAID', 'PAID', 'REDEEMED')`, buyerID, offer.ID, int64(math.MaxInt64))
	if err != nil {
		return fmt.Errorf("counting a buyer's orders: %w", err)
	}
	if held >= *limit {
		return fault.Refuse(fault.LimitReached, "id", "one person may have at most %d of this voucher", *limit)
	}
	return nil
}
