package payment

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entpayment "github.com/tandian/tandian/ent/payment"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// hasFailed is the condition of a partial index, and isStillOwed leaves out what FINANCE has returned some other way.
const (
	hasFailed   = `(failed_refunds > 0 OR refused_refunds > 0)`
	isStillOwed = `NOT returned AND (state = 'STRAY' OR state = 'TAKEN' AND (SELECT status FROM orders WHERE orders.id = order_id) = 'REFUND_DUE')`
)

// Failures returns how many refunds have ever failed, and how many payments are still owed after one did.
func (s *Service) Failures(ctx context.Context) (ever, owed int, err error) {
	counts, err := store.SelectOne[struct{ Ever, Owed int }](ctx, s.db, `
		SELECT COALESCE(sum(failures), 0)::bigint AS ever, count(*) FILTER (WHERE is_owed) AS owed FROM (
			SELECT failed_refunds + refused_refunds AS failures, `+isStillOwed+` AS is_owed FROM payments WHERE `+hasFailed+`) failed`)
	if err != nil {
		return 0, 0, fmt.Errorf("counting failed refunds: %w", err)
	}
	return counts.Ever, counts.Owed, nil
}

// Failure is money that is still owed after its refund failed.
type Failure struct {
	OrderID   int64
	Amount    int
	Reference string
	Attempts  int
	LastAt    time.Time
}

var failureCursors = page.NewKind(36)

// Failing returns a page of those, oldest payment first.
func (s *Service) Failing(ctx context.Context, by actor.Actor, request page.Request) (page.Page[Failure], error) {
	if err := by.Require(actor.RecordPayments); err != nil {
		return page.Page[Failure]{}, err
	}
	next := func(ctx context.Context, past *int64, limit int) ([]int64, error) {
		return store.Select[int64](store.Unprepared(ctx), s.db,
			`SELECT id FROM payments WHERE `+hasFailed+` AND `+isStillOwed+` AND id > $1 ORDER BY id LIMIT $2`, lo.FromPtr(past), limit)
	}
	load := func(ctx context.Context, _ actor.Actor, ids []int64) ([]*Failure, error) {
		rows, err := s.db.Ent().Payment.Query().Where(store.In(entpayment.FieldID, ids)).Order(entpayment.ByID()).All(ctx)
		return slice.Map(rows, func(row *ent.Payment) *Failure {
			return &Failure{row.OrderID, int(row.Amount), row.Reference, failures(row), time.UnixMicro(row.ChangedAt)}
		}), err
	}
	return page.List[Failure]{Kind: failureCursors, Select: page.ByID(next), Load: load}.Page(ctx, by, 0, request)
}

// audit compares each payment that brought money with its order, or if it is a stray, with its entries in the ledger.
func (s *Service) audit(ctx context.Context, report *audit.Report) error {
	references, err := store.Select[string](ctx, s.db, `
		SELECT p.reference FROM payments p JOIN orders o ON o.id = p.order_id
		WHERE state = 'TAKEN' AND (COALESCE(o.payment_reference, '') <> p.reference OR returned AND o.status <> 'REFUNDED')
			OR state IN ('STRAY', 'BY_HAND') AND CASE WHEN returned OR state = 'BY_HAND' THEN 0 ELSE p.amount END <> (
				SELECT COALESCE(sum(CASE kind WHEN 'REFUNDED' THEN -s.amount ELSE s.amount END), 0)
				FROM order_steps s WHERE s.order_id = p.order_id AND s.stray_reference = p.reference)`)
	if err != nil {
		return fmt.Errorf("checking payments: %w", err)
	}
	for _, reference := range references {
		if err := report.NeedsAPerson("the ledger does not agree with the payment %s", reference); err != nil {
			return err
		}
	}
	return nil
}
