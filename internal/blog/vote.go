package blog

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/rating"
	"github.com/tandian/tandian/internal/shop"
)

// A person's vote at a shop is the rating of their latest rated blog about it. It is cast again after each change
// to such a blog.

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

// prepareRating checks the rating that a blog will have, and takes the locks for any vote that may change.
func prepareRating(ctx context.Context, tx *outbox.Tx, before *ent.Blog, c Change) error {
	shopID := lo.Ternary(c.ShopID.Set, c.ShopID.OrZero(), before.ShopID)
	stars := lo.Ternary(c.Rating.Set, c.Rating.OrZero(), lo.FromPtr(before.Rating))
	switch {
	case stars != 0 && shopID == 0:
		return input.Refuse("input.rating", "needs a shop to rate")
	case stars == 0 && before.Rating == nil:
		return nil
	}
	isNew := stars != 0 && (stars != lo.FromPtr(before.Rating) || shopID != before.ShopID)
	return lockRatings(ctx, tx, lo.Ternary(isNew, shopID, 0), shopID, before.ShopID)
}

// finishRating follows the write that prepareRating was told of.
func (s *Service) finishRating(ctx context.Context, tx *outbox.Tx, before, after *ent.Blog) error {
	if err := s.recastOne(ctx, tx, before, after); err != nil {
		return err
	}
	if after.Rating == nil || before.Rating != nil && before.ShopID == after.ShopID {
		return nil
	}
	return s.Reviewed.Record(ctx, tx, Review{BlogID: after.ID, AuthorID: after.AuthorID, ShopID: after.ShopID})
}

// lockRatings comes before the feed's clock, since shops are locked before that. rated is the shop that is given a new
// rating, or 0.
func lockRatings(ctx context.Context, tx *outbox.Tx, rated int64, shopIDs ...int64) error {
	shops, _, err := shop.LockRatings(ctx, tx, shopIDs...)
	if err == nil && rated != 0 && shops[rated].Closed {
		return input.Refuse("input.rating", "cannot be given to a shop that has closed")
	}
	return err
}

// recast sets the votes of some locked authors at some shops from their blogs.
func (s *Service) recast(ctx context.Context, tx *outbox.Tx, authorIDs []int64, shopIDs ...int64) error {
	ballots, err := store.Select[rating.Ballot](ctx, tx, `
		SELECT s AS shop_id, u AS user_id, COALESCE(b.rating, 0) AS stars, COALESCE(b.id, 0) AS blog_id,
			COALESCE(b.score, 0) AS reviewed_at, COALESCE(b.has_images, false) AS has_images
		FROM unnest($1::bigint[]) AS asked(s) CROSS JOIN unnest($2::bigint[]) AS people(u)
		LEFT JOIN blogs b ON b.score = (SELECT max(score) FROM blogs WHERE shop_id = s AND author_id = u AND rating IS NOT NULL)`,
		lo.Uniq(lo.Compact(shopIDs)), authorIDs)
	if err != nil {
		return fmt.Errorf("finding people's latest rated blogs: %w", err)
	}
	return s.ratings.Cast(ctx, tx, ballots)
}

// recastOne is recast after a change to one blog, which matters only if that is or was rated.
func (s *Service) recastOne(ctx context.Context, tx *outbox.Tx, before, after *ent.Blog) error {
	if before.Rating == nil && after.Rating == nil {
		return nil
	}
	return s.recast(ctx, tx, []int64{after.AuthorID}, before.ShopID, after.ShopID)
}

// moveBatch keeps a merge from holding many people's rows for long.
const moveBatch = 200

// moveBlogs takes some of a merged shop's blogs, with their authors' votes.
func (s *Service) moveBlogs(ctx context.Context, tx *outbox.Tx, from, to int64) (more bool, err error) {
	found, err := store.Select[*ent.Blog](ctx, tx, `SELECT id, author_id FROM blogs WHERE shop_id = $1 ORDER BY score LIMIT $2`, from, moveBatch)
	if err != nil || len(found) == 0 {
		return false, err
	}
	authors := lo.Uniq(slice.Map(found, authorOf))
	if _, err := account.Lock(ctx, tx, authors...); err != nil {
		return false, err
	}
	ids, err := tx.Ent().Blog.Query().
		Where(store.In(entblog.FieldID, slice.Map(found, func(row *ent.Blog) int64 { return row.ID })), entblog.ShopID(from), store.Locked).IDs(ctx)
	if err != nil {
		return false, err
	}
	s.Invalidate(tx, ids...)
	if _, err := tx.Exec(ctx, `UPDATE blogs SET shop_id = $1 WHERE id = ANY($2)`, to, ids); err != nil {
		return false, err
	}
	if err := s.Moved.Record(ctx, tx, ids...); err != nil {
		return false, err
	}
	return true, s.recast(ctx, tx, authors, from, to)
}

// auditVotes compares each person's vote with their blogs.
func (s *Service) auditVotes(ctx context.Context, report *audit.Report) error {
	type difference struct{ Shop, Person, Stored, Expected int64 }
	differences, err := store.Select[difference](ctx, s.db, `
		SELECT shop, person, max(stored) AS stored, max(expected) AS expected FROM (
			SELECT shop_id AS shop, user_id AS person, stars AS stored, 0 AS expected, blog_id AS blog, has_images FROM votes WHERE stars > 0
			UNION ALL
			SELECT shop_id, author_id, 0, rating, id, has_images FROM blogs b WHERE rating IS NOT NULL AND score = (
				SELECT max(score) FROM blogs WHERE shop_id = b.shop_id AND author_id = b.author_id AND rating IS NOT NULL)
		) both_sides GROUP BY shop, person
		HAVING max(stored) <> max(expected) OR min(blog) <> max(blog) OR count(DISTINCT has_images) > 1`)
	if err != nil {
		return fmt.Errorf("checking votes: %w", err)
	}
	for _, d := range differences {
		repair := func() error { return s.mendVote(ctx, d.Shop, d.Person) }
		line := fmt.Sprintf("user %d gives shop %d a vote of %d, but the blogs give %d", d.Person, d.Shop, d.Stored, d.Expected)
		if d.Stored == d.Expected {
			line = fmt.Sprintf("the vote of user %d at shop %d does not describe their latest rated blog", d.Person, d.Shop)
		}
		if err := report.Differs(repair, "%s", line); err != nil {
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
		return s.recast(ctx, tx, []int64{authorID}, shopID)
	})
}
