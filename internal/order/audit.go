package order

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	entorderstep "github.com/tandian/tandian/ent/orderstep"
	entshop "github.com/tandian/tandian/ent/shop"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	auditBatch = 5000
	// recountTimeout replaces the deadline of a request, since a recount reads every order.
	recountTimeout = time.Hour
)

// audit adds up every order again. A repair adds what is missing, so it is right beside new payments.
func (s *Service) audit(ctx context.Context, report *audit.Report) error {
	err := report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: entshop.Table, Column: entshop.FieldSoldCount, Base: entshop.FieldBaseSoldCount, Changed: s.shops.Invalidate,
		Totals: `SELECT shop_id AS owner, count(*) AS total
			FROM vouchers v JOIN orders o ON o.voucher_id = v.id WHERE o.status IN ('PAID', 'REDEEMED') GROUP BY shop_id`,
	})
	if err != nil {
		return err
	}
	if err := s.auditLedger(ctx, report); err != nil {
		return err
	}
	zone, err := salesZone(ctx, s.db)
	if err != nil || zone == nil {
		return err
	}
	stored, missing, err := compareDailySales(ctx, s.db, zone)
	if err != nil || len(missing.moved()) == 0 {
		return err
	}
	// Payments made during that look show as differences too. One snapshot tells, but on SQLite it stops all writers.
	err = s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
		if err := tx.OnPostgres(ctx, `SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`); err != nil {
			return err
		}
		stored, missing, err = compareDailySales(ctx, tx, zone)
		return err
	})
	if err != nil {
		return fmt.Errorf("checking daily sales: %w", err)
	}
	for _, key := range missing.moved() {
		mend, expected := totals{key: missing[key]}, totals{key: stored[key]}
		expected.add(key, missing[key])
		repair := func() error { return s.db.Tx(ctx, mend.addToDailySales) }
		const line = "sales of shop %d on %s: %s, but the orders give %s"
		if err := report.Differs(repair, line, key.shop, key.day, stored[key], expected[key]); err != nil {
			return err
		}
	}
	return nil
}

// auditLedger compares each order's entries with its status. Entries are never changed, so it has no repair.
func (s *Service) auditLedger(ctx context.Context, report *audit.Report) error {
	wrong, err := store.Select[*ent.Order](ctx, s.db, `
		SELECT o.id, o.status FROM orders o LEFT JOIN order_steps s ON s.order_id = o.id AND s.stray_reference IS NULL
		GROUP BY o.id, o.status, o.price HAVING
			COALESCE(sum(CASE kind WHEN 'PAID' THEN amount END), 0) <>
				CASE WHEN o.status IN ('PAID', 'REDEEMED', 'REFUND_DUE', 'REFUNDED') THEN o.price ELSE 0 END
			OR COALESCE(sum(CASE kind WHEN 'REFUNDED' THEN amount WHEN 'REFUND_FAILED' THEN -amount END), 0) <>
				CASE o.status WHEN 'REFUNDED' THEN o.price ELSE 0 END
			OR COALESCE(sum(CASE kind WHEN 'REDEEMED' THEN amount WHEN 'REDEMPTION_UNDONE' THEN -amount END), 0) <>
				CASE o.status WHEN 'REDEEMED' THEN o.price ELSE 0 END`)
	if err != nil {
		return fmt.Errorf("checking the ledger: %w", err)
	}
	for _, row := range wrong {
		if err := report.NeedsAPerson("the ledger does not add up for order %s, which is %s", Number(row), row.Status); err != nil {
			return err
		}
	}
	return nil
}

// salesZone is where the days of the stored sales begin. It is nil until a server has started, and counted them.
func salesZone(ctx context.Context, from store.Querier) (*time.Location, error) {
	row, err := from.Ent().Site.Query().Where(store.Locked).Only(ctx)
	if err != nil || row.SalesZone == "" {
		return nil, err
	}
	return time.LoadLocation(row.SalesZone)
}

// adoptZone counts the daily sales again if they are not in this server's zone.
func (s *Service) adoptZone(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, recountTimeout)
	defer cancel()
	return s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		if zone, err := salesZone(ctx, tx); err != nil || zone != nil && zone.String() == s.zone.String() {
			return err
		}
		if err := tx.OnPostgres(ctx, `LOCK TABLE daily_sales IN EXCLUSIVE MODE`); err != nil {
			return err
		}
		_, missing, err := compareDailySales(ctx, tx, s.zone)
		if err != nil {
			return err
		}
		if err := missing.addToDailySales(ctx, tx); err != nil {
			return err
		}
		return tx.Ent().Site.Update().SetSalesZone(s.zone.String()).Exec(ctx)
	})
}

// compareDailySales returns the stored figures, and what must be added to them to equal the orders.
func compareDailySales(ctx context.Context, from store.Querier, zone *time.Location) (stored, missing totals, err error) {
	if stored, err = storedTotals(ctx, from); err != nil {
		return nil, nil, err
	}
	missing = lo.MapValues(stored, func(a amounts, _ shopDay) amounts { return amounts{-a.paid, -a.refunded, -a.redeemed} })
	for after := int64(math.MinInt64); ; {
		rows, err := from.Ent().Order.Query().Where(entorder.IDGT(after)).Order(entorder.ByID()).Limit(auditBatch).
			WithVoucher(func(vouchers *ent.VoucherQuery) { vouchers.Select(entvoucher.FieldShopID) }).
			WithSteps(func(steps *ent.OrderStepQuery) { steps.Order(entorderstep.ByID()) }).All(store.Unprepared(ctx))
		if err != nil {
			return nil, nil, fmt.Errorf("adding up orders: %w", err)
		}
		for _, row := range rows {
			missing.addSteps(row.Edges.Voucher.ShopID, zone, row.Edges.Steps)
			after = row.ID
		}
		if len(rows) < auditBatch {
			return stored, missing, nil
		}
	}
}
