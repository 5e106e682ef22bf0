package shop

import (
	"context"
	"fmt"
	"strconv"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// rankScale turns tenths of a star into the millionths that shops sort by.
const rankScale = 100_000

// RankSQL is what a shop's rating_rank must be.
var RankSQL = `rating_tenths * ` + strconv.Itoa(rankScale) + ` / GREATEST(rating_count, 1)`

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

// RatingCounts returns how many people gave a shop one star, two, and so on. It leaves out any imported baseline.
func RatingCounts(row *ent.Shop) []int {
	return []int{row.VotesOf1, row.VotesOf2, row.VotesOf3, row.VotesOf4, row.VotesOf5}
}

// Revote is a change in the stars that one person gives a shop. 0 is no vote.
type Revote struct {
	ShopID   int64
	From, To int
}

// LockRatings takes the locks that Rerate will need, for a caller that must take later ones first.
func LockRatings(ctx context.Context, tx *outbox.Tx, ids ...int64) (rows map[int64]*ent.Shop, revision int64, err error) {
	if rows, err = lock(ctx, tx, ids...); err != nil {
		return nil, 0, err
	}
	revision, err = nextRevision(ctx, tx)
	return rows, revision, err
}

// Rerate moves the ratings of shops.
func (s *Service) Rerate(ctx context.Context, tx *outbox.Tx, changes []Revote) error {
	if len(changes) == 0 {
		return nil
	}
	byShop := lo.GroupBy(changes, func(change Revote) int64 { return change.ShopID })
	rows, revision, err := LockRatings(ctx, tx, lo.Keys(byShop)...)
	if err != nil {
		return err
	}
	for _, row := range rows {
		count, tenths, byStars := row.RatingCount, row.RatingTenths, append([]int{0}, RatingCounts(row)...)
		for _, change := range byShop[row.ID] {
			count += min(change.To, 1) - min(change.From, 1)
			tenths += 10 * (change.To - change.From)
			byStars[change.From]--
			byStars[change.To]++
		}
		s.Invalidate(tx, row.ID)
		err := tx.Ent().Shop.Update().Where(entshop.ID(row.ID)).SetRevision(revision).
			SetRatingCount(count).SetRatingTenths(tenths).SetRatingRank(tenths * rankScale / max(count, 1)).
			SetVotesOf1(byStars[1]).SetVotesOf2(byStars[2]).SetVotesOf3(byStars[3]).SetVotesOf4(byStars[4]).SetVotesOf5(byStars[5]).
			Exec(ctx)
		if err != nil {
			return fmt.Errorf("rating shop %d: %w", row.ID, err)
		}
	}
	return nil
}
