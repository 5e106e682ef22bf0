package payment

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"
	"github.com/samber/lo/parallel"

	"github.com/tandian/tandian/ent"
	entpayment "github.com/tandian/tandian/ent/payment"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// askEvery is how often the provider is asked about a payment that may still be made, in case its callback is lost.
	askEvery = 30 * time.Second
	// watchFor outlasts the 30 days in which a refund can still fail.
	watchFor = 35 * 24 * time.Hour
	// retryAfter follows an outage.
	retryAfter = 5 * time.Second
	// claimFor is how long a payment is one instance's, and followAtOnce how many it takes.
	claimFor     = 15 * time.Second
	followAtOnce = 8
)

// followDue takes some payments that are due. Only one instance at a time follows a payment, so what it learns from the
// provider is stored in the order in which it was learnt.
func (s *Service) followDue(ctx context.Context) error {
	var rows []*ent.Payment
	err := s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		now := time.Now()
		ids, err := store.Select[int64](ctx, tx, `
			UPDATE payments SET claimed_until = $3 WHERE id IN (
				SELECT id FROM payments WHERE check_at <= $1 AND claimed_until <= $1 AND provider = $2
				ORDER BY check_at LIMIT $4 FOR NO KEY UPDATE SKIP LOCKED)
			RETURNING id`, now.UnixMicro(), s.Provider.Name(), now.Add(claimFor).UnixMicro(), followAtOnce)
		if err == nil {
			rows, err = tx.Ent().Payment.Query().Where(store.In(entpayment.FieldID, ids)).WithOrder().All(ctx)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("claiming payments: %w", err)
	}
	if len(rows) == followAtOnce {
		s.due.Raise()
	}
	return errors.Join(parallel.Map(rows, func(row *ent.Payment, _ int) error {
		return job.Safely(ctx, func(ctx context.Context) error { return s.followClaimed(ctx, row) })
	})...)
}

func (s *Service) followClaimed(ctx context.Context, row *ent.Payment) error {
	asking, cancel := context.WithTimeout(ctx, claimFor-3*time.Second)
	defer cancel()
	follow := lo.Ternary(row.State == open, s.followCheckout, s.followRefunds)
	wait, failure := follow(asking, row)
	if failure != nil {
		failure = fmt.Errorf("payment %d: %w", row.ID, failure)
	}
	// An outage passes, but a refusal may be for good, as when the key is of another account.
	if failure != nil && !errors.Is(failure, ErrRefused) {
		wait = retryAfter
	}
	var next *int64
	if wait > 0 {
		next = new(time.Now().Add(wait).UnixMicro())
	}
	// A payment that was marked again meanwhile stays due.
	_, err := s.db.Write(ctx, `
		UPDATE payments SET claimed_until = 0, check_at = CASE WHEN check_at = $2 THEN $3 ELSE check_at END
		WHERE id = $1 AND claimed_until = $4`, row.ID, row.CheckAt, next, row.ClaimedUntil)
	return errors.Join(failure, err)
}

// lessAndLess is the wait for news of something that happened at a time, or 0 once none can come.
func lessAndLess(since int64) time.Duration {
	age := time.Since(time.UnixMicro(since))
	return lo.Ternary(age > watchFor, 0, max(askEvery, age/4))
}

// followCheckout returns how long to wait before the next look, or 0 for no more.
func (s *Service) followCheckout(ctx context.Context, row *ent.Payment) (time.Duration, error) {
	if row.Checkout == "" {
		if time.Since(time.UnixMicro(row.CreatedAt)) < openWithin {
			return retryAfter, nil
		}
		_, err := s.db.Write(ctx, `UPDATE payments SET state = 'CLOSED' WHERE id = $1 AND checkout IS NULL`, row.ID)
		return retryAfter, err
	}
	isWanted := order.StatusOf(row.Edges.Order) == order.Unpaid
	// A checkout that cannot be closed is waiting for a bank, which can take days.
	wait := lo.Ternary(isWanted, askEvery, lessAndLess(row.CreatedAt))
	outcome, err := lo.Ternary(isWanted, s.Provider.Ask, s.Provider.Close)(ctx, row)
	if err != nil {
		return wait, err
	}
	return wait, s.settle(ctx, row, outcome)
}

// settle records an outcome. It is safe to repeat, and in any order, since money that has come counts whatever was
// heard before.
func (s *Service) settle(ctx context.Context, row *ent.Payment, outcome Outcome) error {
	if outcome.Reference == "" {
		if !outcome.Closed {
			return nil
		}
		_, err := s.db.Write(ctx, `UPDATE payments SET state = 'CLOSED', check_at = NULL WHERE id = $1 AND state = 'OPEN'`, row.ID)
		return err
	}
	return s.orders.Book(ctx, row.OrderID, func(ctx context.Context, tx *outbox.Tx, books order.Books) error {
		isNews, err := tx.Ent().Payment.Query().Where(entpayment.ID(row.ID), entpayment.ReferenceIsNil()).Exist(ctx)
		if err != nil || !isNews {
			return err
		}
		isTaken, err := books.Take(ctx, outcome.Reference, outcome.Amount)
		if err != nil {
			return err
		}
		if !isTaken {
			books.Stray(order.KindPaid, outcome.Reference, outcome.Amount)
		}
		now := time.Now().UnixMicro()
		tx.AfterCommit(s.due.Raise)
		return tx.Ent().Payment.Update().Where(entpayment.ID(row.ID)).SetState(lo.Ternary(isTaken, taken, stray)).
			SetReference(outcome.Reference).SetCharged(outcome.Charged).SetAmount(outcome.Amount).SetChangedAt(now).SetCheckAt(now).Exec(ctx)
	})
}

// Hear takes a provider's word on a checkout. One that the site does not know is another program's on the same account,
// unless it leads back here: then it is newer than a backup that was restored.
func (s *Service) Hear(ctx context.Context, checkout string, outcome Outcome) error {
	row, err := store.Found(s.db.Ent().Payment.Query().Where(entpayment.Checkout(checkout)).Only(ctx))
	if row != nil {
		return s.settle(ctx, row, outcome)
	}
	if err == nil && outcome.Reference != "" && strings.HasPrefix(outcome.ReturnTo, s.PublicURL+orderPage) {
		s.log.Error("a buyer paid at a checkout that the database does not have; return the money", "reference", outcome.Reference)
	}
	return err
}

// AskAgain has the provider asked about every order that can still be redeemed, since a restored backup knows of no later refund.
func (s *Service) AskAgain(ctx context.Context) error {
	_, err := s.db.Write(ctx, `
		UPDATE payments SET check_at = $1 WHERE state = 'TAKEN' AND order_id IN (SELECT id FROM orders WHERE status = 'PAID')`,
		time.Now().UnixMicro())
	return err
}

// HearOfRefund has the provider asked about a payment. Its callbacks come in any order, so they are only a hint.
func (s *Service) HearOfRefund(ctx context.Context, reference string) error {
	_, err := s.db.Write(ctx, `UPDATE payments SET check_at = $2 WHERE reference = $1`, reference, time.Now().UnixMicro())
	s.due.Raise()
	return err
}
