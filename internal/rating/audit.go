package rating

import (
	"context"
	"fmt"

	entshop "github.com/tandian/tandian/ent/shop"
	entvote "github.com/tandian/tandian/ent/vote"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/visibility"
)

// audit checks which votes count, and then each shop's totals, on top of any imported baseline.
func (s *Service) audit(ctx context.Context, report *audit.Report) error {
	ofShops := func(column, base, total, which string) audit.Counter {
		return audit.Counter{
			Table: entshop.Table, Column: column, Base: base, Changed: s.shops.Invalidate, Repairing: shop.Reindex,
			Totals: `SELECT shop_id AS owner, ` + total + ` AS total FROM votes WHERE ` + which + ` GROUP BY shop_id`,
		}
	}
	counters := []audit.Counter{
		{
			Table: entvote.Table, Column: entvote.FieldCounted,
			Base: `CASE WHEN t.has_worked OR ` + visibility.EjectedSQL("t.user_id") + ` THEN 0 ELSE t.stars END`,
		},
		ofShops(entshop.FieldRatingCount, entshop.FieldBaseRatingCount, `count(*)`, `counted > 0`),
		ofShops(entshop.FieldRatingTenths, entshop.FieldBaseRatingTenths, `CAST(10 * sum(counted) AS bigint)`, `counted > 0`),
		{Table: entshop.Table, Column: entshop.FieldRatingRank, Base: shop.RankSQL, Changed: s.shops.Invalidate, Repairing: shop.Reindex},
	}
	for stars := 1; stars <= 5; stars++ {
		counters = append(counters, ofShops(fmt.Sprint("votes_of_", stars), "", `count(*)`, fmt.Sprint("counted = ", stars)))
	}
	return report.Counters(ctx, s.db, s.writer, counters...)
}
