package blog

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// A person's vote at a shop is the rating of their latest rated blog about it. It is changed before the blog is, since
// shops are locked before the feed's clock.

// lockWithAuthor locks a blog after its author, so that one person's ratings change one at a time.
func (s *Service) lockWithAuthor(ctx context.Context, tx *outbox.Tx, id int64) (*ent.Blog, error) {
	var authors []int64
	if err := tx.Ent().Blog.Query().Where(entblog.ID(id)).Select(entblog.FieldAuthorID).Scan(ctx, &authors); err != nil {
		return nil, fmt.Errorf("finding a blog's author: %w", err)
	}
	if _, err := account.Lock(ctx, tx, authors...); err != nil {
		return nil, err
	}
	return s.lock(ctx, tx, id, "id")
}

// vote is for a blog that is about to be published with a rating.
func (s *Service) vote(ctx context.Context, tx *outbox.Tx, shopID, authorID int64, stars int) error {
	if _, err := account.Lock(ctx, tx, authorID); err != nil {
		return err
	}
	if err := checkRatable(ctx, tx, shopID); err != nil {
		return err
	}
	return s.ratings.Vote(ctx, tx, shopID, authorID, stars)
}

// revote is for a blog, locked with its author, whose rating is about to become stars. 0 takes the rating away.
func (s *Service) revote(ctx context.Context, tx *outbox.Tx, row *ent.Blog, stars int) error {
	if row.ShopID == 0 || stars == lo.FromPtr(row.Rating) {
		return nil
	}
	if stars != 0 {
		if err := checkRatable(ctx, tx, row.ShopID); err != nil {
			return err
		}
	}
	other, err := latestRated(ctx, tx, row.ShopID, row.AuthorID, row.ID)
	if err != nil {
		return err
	}
	if other != nil && (stars == 0 || other.PublishedAt > row.PublishedAt) {
		stars = *other.Rating
	}
	return s.ratings.Vote(ctx, tx, row.ShopID, row.AuthorID, stars)
}

// latestRated returns the last of a person's rated blogs about a shop, apart from one, or nil.
func latestRated(ctx context.Context, tx *outbox.Tx, shopID, authorID, exceptID int64) (*ent.Blog, error) {
	return store.Found(tx.Ent().Blog.Query().
		Where(entblog.ShopID(shopID), entblog.AuthorID(authorID), entblog.RatingNotNil(), entblog.IDNEQ(exceptID)).
		Order(ent.Desc(entblog.FieldPublishedAt)).First(ctx))
}

func checkRatable(ctx context.Context, tx *outbox.Tx, shopID int64) error {
	closed, err := tx.Ent().Shop.Query().Where(entshop.ID(shopID), entshop.Closed(true)).Exist(ctx)
	if closed {
		return input.Refuse("input.rating", "cannot be given to a shop that has closed")
	}
	return err
}

// auditVotes compares each person's vote with their blogs.
func (s *Service) auditVotes(ctx context.Context, report *audit.Report) error {
	type difference struct{ Shop, Person, Stored, Expected int64 }
	differences, err := store.Select[difference](ctx, s.db, `
		SELECT shop, person, max(stored) AS stored, max(expected) AS expected FROM (
			SELECT shop_id AS shop, user_id AS person, stars AS stored, 0 AS expected FROM votes
			UNION ALL
			SELECT shop_id, author_id, 0, rating FROM blogs b WHERE rating IS NOT NULL AND score = (
				SELECT max(score) FROM blogs WHERE shop_id = b.shop_id AND author_id = b.author_id AND rating IS NOT NULL)
		) both_sides GROUP BY shop, person HAVING max(stored) <> max(expected)`)
	if err != nil {
		return fmt.Errorf("checking votes: %w", err)
	}
	for _, d := range differences {
		repair := func() error { return s.mendVote(ctx, d.Shop, d.Person) }
		const line = "user %d gives shop %d a vote of %d, but the blogs give %d"
		if err := report.Differs(repair, line, d.Person, d.Shop, d.Stored, d.Expected); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) mendVote(ctx context.Context, shopID, authorID int64) error {
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if _, err := account.Lock(ctx, tx, authorID); err != nil {
			return err
		}
		latest, err := latestRated(ctx, tx, shopID, authorID, 0)
		if err != nil {
			return err
		}
		return s.ratings.Vote(ctx, tx, shopID, authorID, lo.FromPtr(lo.FromPtr(latest).Rating))
	})
}
