package payment

import (
	"context"
	"errors"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entpayment "github.com/tandian/tandian/ent/payment"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// followRefunds learns what has gone back before it asks for more, so a request whose answer was lost is not made again.
// It returns how long to wait before the next look, or 0 for no more.
func (s *Service) followRefunds(ctx context.Context, row *ent.Payment) (time.Duration, error) {
	if row.Reference == "" {
		return 0, nil
	}
	isOwed := row.State == stray || row.State == taken && order.StatusOf(row.Edges.Order) == order.RefundDue
	refunds, err := s.Provider.Refunds(ctx, row)
	if errors.Is(err, ErrRefused) && isOwed && !row.Returned {
		return pauseAfter(failures(row) + 1), s.recordRefusal(ctx, row, err)
	}
	if err != nil {
		return lessAndLess(row.ChangedAt), err
	}
	if err := s.recordRefunds(ctx, row, refunds); err != nil {
		return 0, err
	}
	switch {
	case row.Returned || row.RefundPending:
		return lessAndLess(row.ChangedAt), nil
	case !isOwed:
		return 0, nil
	}
	if wait := time.Until(time.UnixMicro(row.ChangedAt).Add(pauseAfter(failures(row)))); wait > 0 {
		return wait, nil
	}
	return s.askForRefund(ctx, row, refunds)
}

func (s *Service) askForRefund(ctx context.Context, row *ent.Payment, earlier Refunds) (time.Duration, error) {
	// The request may succeed whatever its answer, so nobody can take the refund over until the next look has seen.
	if _, err := s.db.Write(ctx, `UPDATE payments SET refund_pending = true WHERE id = $1`, row.ID); err != nil {
		return 0, err
	}
	row.RefundPending = true
	refunds, err := s.Provider.Refund(ctx, row, earlier)
	if errors.Is(err, ErrRefused) {
		return time.Second, s.recordRefusal(ctx, row, err)
	}
	if err != nil {
		return 0, err
	}
	err = s.recordRefunds(ctx, row, refunds)
	return lo.Ternary(row.Returned || row.RefundPending, askEvery, retryAfter), err
}

func (s *Service) recordRefusal(ctx context.Context, row *ent.Payment, refusal error) error {
	s.log.Warn("a refund was refused and will be tried again", "order", order.Number(row.Edges.Order), "cause", refusal.Error())
	_, err := s.db.Write(ctx, `UPDATE payments SET refused_refunds = refused_refunds + 1, changed_at = $2 WHERE id = $1`,
		row.ID, time.Now().UnixMicro())
	return err
}

// pauseAfter grows with a payment's failed refunds, since a closed card stays closed.
func pauseAfter(failures int) time.Duration {
	const first, longest = 3 * time.Second, 12 * time.Hour
	if failures == 0 {
		return 0
	}
	return min(first<<(2*min(failures-1, 10)), longest)
}

// recordRefunds stores what is new, in SQL and in row.
func (s *Service) recordRefunds(ctx context.Context, row *ent.Payment, refunds Refunds) error {
	returned := refunds.Returned >= row.Charged
	if returned == row.Returned && refunds.Pending == row.RefundPending && refunds.Failed == row.FailedRefunds {
		return nil
	}
	if refunds.Failed > row.FailedRefunds {
		s.log.Warn("a refund failed, and the money is owed again", "order", order.Number(row.Edges.Order))
	}
	isByHand := row.State == byHand || row.State == taken && order.StatusOf(row.Edges.Order) == order.Refunded
	if returned && !row.Returned && isByHand {
		s.log.Warn("the provider has returned a payment that a person had taken over", "order", order.Number(row.Edges.Order))
	}
	now := time.Now().UnixMicro()
	err := s.orders.Book(ctx, row.OrderID, func(ctx context.Context, tx *outbox.Tx, books order.Books) error {
		stillOurs, err := tx.Ent().Payment.Update().Where(entpayment.ID(row.ID), entpayment.ClaimedUntil(row.ClaimedUntil)).
			SetReturned(returned).SetRefundPending(refunds.Pending).SetFailedRefunds(refunds.Failed).SetChangedAt(now).Save(ctx)
		switch {
		case err != nil:
			return err
		case stillOurs == 0:
			return errors.New("another instance has taken over the payment")
		case returned == row.Returned, row.State == byHand:
		case row.State == stray:
			books.Stray(lo.Ternary(returned, order.KindRefunded, order.KindRefundFailed), row.Reference, row.Amount)
		case returned:
			books.Refunded()
		default:
			books.RefundFailed()
		}
		return nil
	})
	if err == nil {
		row.Returned, row.RefundPending, row.FailedRefunds, row.ChangedAt = returned, refunds.Pending, refunds.Failed, now
	}
	return err
}
