package shop

import (
	"context"
	"strconv"

	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// AddSold moves a shop's count of sold orders.
func (s *Service) AddSold(ctx context.Context, tx *outbox.Tx, shopID int64, orders int) error {
	tx.Drop(s.shops.Key(shopID))
	return tx.Ent().Shop.Update().Where(entshop.ID(shopID)).AddSoldCount(orders).Exec(ctx)
}

// Audit compares the totals with the rows, on top of any imported baseline.
func (s *Service) Audit(ctx context.Context, report *audit.Report) error {
	counter := func(column, base, totals string) audit.Counter {
		changed := func(tx *outbox.Tx, ids ...int64) { tx.Drop(s.shops.Keys(ids)...) }
		return audit.Counter{Table: "shops", Column: column, Base: base, Totals: totals, Changed: changed}
	}
	overVotes := func(total string) string {
		return `SELECT shop_id AS owner, ` + total + ` AS total FROM ` + votes + ` GROUP BY shop_id`
	}
	return report.Counters(ctx, s.db, s.writer,
		counter("rating_count", "base_rating_count", overVotes(`count(*)`)),
		counter("rating_tenths", "base_rating_tenths", overVotes(`CAST(10 * sum(rating) AS bigint)`)),
		counter("rating_rank", `rating_tenths * `+strconv.Itoa(rankScale)+` / GREATEST(rating_count, 1)`, ""),
		counter("sold_count", "base_sold_count", `SELECT shop_id AS owner, count(*) AS total
			FROM vouchers v JOIN orders o ON o.voucher_id = v.id WHERE o.status IN ('PAID', 'REDEEMED') GROUP BY shop_id`))
}
