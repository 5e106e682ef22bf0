package order

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entorder "github.com/tandian/tandian/ent/order"
	entshop "github.com/tandian/tandian/ent/shop"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/store"
)

const auditBatch = 5000

// auditStock checks that stock plus live orders is what was issued, and that Redis agrees.
func (s *Service) auditStock(ctx context.Context, report *audit.Report) error {
	err := report.Counters(ctx, s.db, s.writer, audit.Counter{
		Table: entvoucher.Table, Column: entvoucher.FieldStock, Base: entvoucher.FieldIssued, Changed: s.vouchers.Invalidate,
		Totals: `SELECT voucher_id AS owner, -count(*) AS total FROM orders WHERE ` + holdsStock + ` GROUP BY voucher_id`,
	}, audit.Counter{
		Table: entshop.Table, Column: entshop.FieldSoldCount, Base: entshop.FieldBaseSoldCount, Changed: s.shops.Invalidate,
		Totals: `SELECT shop_id AS owner, count(*) AS total
			FROM vouchers v JOIN orders o ON o.voucher_id = v.id WHERE o.status IN ('PAID', 'REDEEMED') GROUP BY shop_id`,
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

// auditDailySales adds up every booked order again. A repair adds what is missing, so it is right beside new payments.
func (s *Service) auditDailySales(ctx context.Context, report *audit.Report) error {
	stored, missing, err := s.compareDailySales(ctx, s.db)
	if err != nil || len(missing.moved()) == 0 {
		return err
	}
	// Payments made during that look show as differences too. One snapshot tells, but on SQLite it stops all writers.
	err = s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
		if tx.IsPostgres() {
			if _, err := tx.Exec(ctx, `SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`); err != nil {
				return err
			}
		}
		stored, missing, err = s.compareDailySales(ctx, tx)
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

// compareDailySales returns the stored figures, and what must be added to them to equal the orders.
func (s *Service) compareDailySales(ctx context.Context, from store.Querier) (stored, missing totals, err error) {
	if stored, err = storedTotals(ctx, from); err != nil {
		return nil, nil, err
	}
	missing = lo.MapValues(stored, func(a amounts, _ shopDay) amounts { return amounts{-a.paid, -a.refunded, -a.redeemed} })
	for after := int64(math.MinInt64); ; {
		rows, err := from.Ent().Order.Query().Where(entorder.IDGT(after), entorder.BookedStatusNEQ("")).
			WithVoucher(func(vouchers *ent.VoucherQuery) { vouchers.Select(entvoucher.FieldShopID) }).
			Order(entorder.ByID()).Limit(auditBatch).All(ctx)
		if err != nil {
			return nil, nil, fmt.Errorf("adding up orders: %w", err)
		}
		for _, row := range rows {
			missing.addOrder(row, row.Edges.Voucher.ShopID, s.zone, "", Status(row.BookedStatus))
			after = row.ID
		}
		if len(rows) < auditBatch {
			return stored, missing, nil
		}
	}
}
