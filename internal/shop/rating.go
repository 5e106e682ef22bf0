package shop

import (
	"context"
	"fmt"
	"strconv"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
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
type Revote struct{ From, To int }

// Rerate moves the ratings of shops, given by ID.
func (s *Service) Rerate(ctx context.Context, tx *outbox.Tx, changes map[int64]Revote) error {
	if len(changes) == 0 {
		return nil
	}
	rows, err := tx.Ent().Shop.Query().Where(store.In(entshop.FieldID, lo.Keys(changes)), store.Locked).All(ctx)
	if err != nil {
		return fmt.Errorf("locking shops to rate: %w", err)
	}
	revision, err := nextRevision(ctx, tx)
	if err != nil {
		return err
	}
	for _, row := range rows {
		change := changes[row.ID]
		count := row.RatingCount + min(change.To, 1) - min(change.From, 1)
		tenths := row.RatingTenths + 10*(change.To-change.From)
		byStars := append([]int{0}, RatingCounts(row)...)
		byStars[change.From]--
		byStars[change.To]++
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
