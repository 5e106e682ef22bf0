package shop

import (
	"context"
	"fmt"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// rankScale turns tenths of a star into the millionths that shops sort by.
const rankScale = 100_000

// votes selects the blogs that hold a vote: each person's latest rated one about each shop.
const votes = `blogs b WHERE rating IS NOT NULL AND score = (
	SELECT max(score) FROM blogs WHERE shop_id = b.shop_id AND author_id = b.author_id AND rating IS NOT NULL)`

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
	row, err := tx.Ent().Shop.Query().Where(entshop.ID(shopID), store.Locked).
		Select(entshop.FieldRatingCount, entshop.FieldRatingTenths).Only(ctx)
	if err != nil {
		return fmt.Errorf("locking a shop to rate: %w", err)
	}
	before, err := voteOf(ctx, tx, shopID, userID)
	if err != nil {
		return err
	}
	if err := write(); err != nil {
		return err
	}
	after, err := voteOf(ctx, tx, shopID, userID)
	if err != nil || after == before {
		return err
	}
	revision, err := nextRevision(ctx, tx)
	if err != nil {
		return err
	}
	count := row.RatingCount + min(after, 1) - min(before, 1)
	tenths := row.RatingTenths + 10*(after-before)
	tx.Drop(s.shops.Key(shopID), s.ratingCounts.Key(shopID))
	return tx.Ent().Shop.Update().Where(entshop.ID(shopID)).SetRevision(revision).
		SetRatingCount(count).SetRatingTenths(tenths).SetRatingRank(tenths * rankScale / max(count, 1)).Exec(ctx)
}

// voteOf returns the stars that a user gives a shop, or 0.
func voteOf(ctx context.Context, tx *outbox.Tx, shopID, userID int64) (int, error) {
	stars, err := tx.Ent().Blog.Query().Where(entblog.ShopID(shopID), entblog.AuthorID(userID), entblog.RatingNotNil()).
		Order(ent.Desc(entblog.FieldPublishedAt)).Limit(1).Select(entblog.FieldRating).Ints(ctx)
	if len(stars) == 0 {
		return 0, err
	}
	return stars[0], nil
}

// starCounts is how many people gave a shop one star, two, and so on.
type starCounts []int

// RatingCounts returns each shop's five counts, which leave out any imported baseline.
func (s *Service) RatingCounts(ctx context.Context, ids []int64) ([][]int, error) {
	counts, err := s.ratingCounts.GetMany(ctx, ids)
	if err != nil {
		return nil, err
	}
	return slice.Map(counts, func(stars *starCounts) []int { return *stars }), nil
}

func (s *Service) loadRatingCounts(ctx context.Context, ids []int64) (map[int64]*starCounts, error) {
	type group struct{ Shop, Stars, People int64 }
	groups, err := store.Select[group](ctx, s.db, `SELECT shop_id AS shop, rating AS stars, count(*) AS people
		FROM `+votes+` AND shop_id = ANY($1) GROUP BY shop_id, rating`, ids)
	if err != nil {
		return nil, fmt.Errorf("counting ratings: %w", err)
	}
	counts := make(map[int64]*starCounts, len(ids))
	for _, id := range ids {
		counts[id] = &starCounts{0, 0, 0, 0, 0}
	}
	for _, g := range groups {
		(*counts[g.Shop])[g.Stars-1] = int(g.People)
	}
	return counts, nil
}
