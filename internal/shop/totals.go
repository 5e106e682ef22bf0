package shop

import (
	"context"
	"strconv"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// rankScale turns tenths of a star into the millionths that shops sort by.
const rankScale = 100_000

// AverageRating is nil for an unrated shop.
func AverageRating(row *ent.Shop) *float64 {
	if row.RatingCount == 0 {
		return nil
	}
	return new(float64(row.RatingTenths) / float64(10*row.RatingCount))
}

// WriteBaseRating gives a new shop votes that have no blogs behind them.
func WriteBaseRating(row *ent.ShopMutation, votes, averageTenths int) {
	row.SetBaseRatingCount(votes)
	row.SetBaseRatingTenths(votes * averageTenths)
	row.SetRatingCount(votes)
	row.SetRatingTenths(votes * averageTenths)
	row.SetRatingRank(averageTenths * rankScale)
}

// Revote runs write, which changes a user's blogs about a shop, and moves the
// shop's rating by the change in that user's latest vote.
func (s *Service) Revote(ctx context.Context, tx *outbox.Tx, shopID, userID int64, write func() error) error {
	if _, err := store.Select[int64](ctx, tx, `SELECT id FROM shops WHERE id = $1 FOR NO KEY UPDATE`, shopID); err != nil {
		return err
	}
	vote := func() (int, error) {
		return store.SelectOne[int](ctx, tx, `
			SELECT rating FROM blogs WHERE shop_id = $1 AND author_id = $2 AND rating IS NOT NULL ORDER BY score DESC LIMIT 1`, shopID, userID)
	}
	before, err := vote()
	if err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	after, err := vote()
	if err != nil || after == before {
		return err
	}
	tx.Drop(s.Shops.Key(shopID))
	_, err = tx.Exec(ctx, `
		UPDATE shops SET rating_count = rating_count + $2, rating_tenths = rating_tenths + $3,
			rating_rank = (rating_tenths + $3) * $4 / GREATEST(rating_count + $2, 1)
		WHERE id = $1`, shopID, min(after, 1)-min(before, 1), 10*(after-before), rankScale)
	return err
}

// AddSold moves a shop's count of sold orders.
func (s *Service) AddSold(ctx context.Context, tx *outbox.Tx, shopID int64, orders int) error {
	tx.Drop(s.Shops.Key(shopID))
	_, err := tx.Exec(ctx, `UPDATE shops SET sold_count = sold_count + $2 WHERE id = $1`, shopID, orders)
	return err
}

// Audit compares the totals with the rows, on top of any imported baseline,
// and the maps with the shops.
func (s *Service) Audit(ctx context.Context, report *audit.Report) error {
	const votes = ` AS total FROM blogs b WHERE rating IS NOT NULL AND score = (
		SELECT max(score) FROM blogs WHERE shop_id = b.shop_id AND author_id = b.author_id AND rating IS NOT NULL) GROUP BY shop_id`
	counter := func(column, base, totals string) audit.Counter {
		changed := func(tx *outbox.Tx, ids ...int64) { tx.Drop(s.Shops.Keys(ids)...) }
		return audit.Counter{Table: "shops", Column: column, Base: base, Totals: totals, Changed: changed}
	}
	err := report.Counters(ctx, s.db, s.writer,
		counter("rating_count", "base_rating_count", `SELECT shop_id AS owner, count(*)`+votes),
		counter("rating_tenths", "base_rating_tenths", `SELECT shop_id AS owner, CAST(10 * sum(rating) AS bigint)`+votes),
		counter("rating_rank", `rating_tenths * `+strconv.Itoa(rankScale)+` / GREATEST(rating_count, 1)`, ""),
		counter("sold_count", "base_sold_count", `SELECT shop_id AS owner, count(*) AS total
			FROM vouchers v JOIN orders o ON o.voucher_id = v.id WHERE o.status IN ('PAID', 'REDEEMED') GROUP BY shop_id`))
	if err != nil {
		return err
	}
	return s.auditMaps(ctx, report)
}
