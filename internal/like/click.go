package like

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/visibility"
)

// Action gives the new state of a like from the old one.
type Action func(liked bool) bool

// Like is safe to repeat.
func Like(bool) bool { return true }

// Unlike is safe to repeat.
func Unlike(bool) bool { return false }

// Toggle flips the like.
func Toggle(liked bool) bool { return !liked }

type click struct {
	pair
	action Action
}

// Outcome is the committed result of a click.
type Outcome struct {
	// Blog is nil if there is none that the user may see.
	Blog  *ent.Blog
	Liked bool
}

// Click returns once the action is committed. Concurrent clicks share one
// transaction, so a viral blog's row is locked once for all of them.
func (s *Service) Click(ctx context.Context, by actor.Actor, blogID int64, action Action) (Outcome, error) {
	if err := by.RequireActive(); err != nil {
		return Outcome{}, err
	}
	outcome, err := s.clicks.Do(ctx, blogID, click{pair{by.UserID, blogID}, action})
	if err == nil && outcome.Blog == nil {
		return Outcome{}, fault.Missing("id", "blog")
	}
	return outcome, err
}

// apply is the batch.RowRunner of clicks.
func (s *Service) apply(ctx context.Context, clicks []click, wait bool) (results []batch.RowResult[Outcome], finish func(), err error) {
	pairs := lo.Uniq(slice.Map(clicks, func(c click) pair { return c.pair }))
	finish, err = s.writer.Commit(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		results = make([]batch.RowResult[Outcome], len(clicks))
		blogs, err := lockBlogs(ctx, tx, pairs, wait)
		if err != nil || len(blogs) == 0 {
			return err
		}
		stored, hidden, err := standing(ctx, tx, pairs, blogs)
		if err != nil {
			return err
		}
		changes := newLedger(stored)
		for i, c := range clicks {
			blog := blogs[c.Blog]
			results[i].Locked = blog != nil
			if blog != nil && !hidden[c.pair] {
				results[i].Out = Outcome{Blog: blog, Liked: s.enter(tx, changes, c, blog)}
			}
		}
		if err := changes.save(ctx, tx); err != nil {
			return err
		}
		return s.Liked.Record(ctx, tx, changes.newLikes()...)
	})
	return results, finish, err
}

func lockBlogs(ctx context.Context, tx *outbox.Tx, pairs []pair, wait bool) (map[int64]*ent.Blog, error) {
	_, ids := columns(pairs)
	lock := lo.Ternary(wait, store.Locked, store.SkipLocked)
	rows, err := tx.Ent().Blog.Query().Where(store.In(entblog.FieldID, lo.Uniq(ids)), lock).All(ctx)
	return lo.KeyBy(rows, func(row *ent.Blog) int64 { return row.ID }), err
}

var standingSQL = `SELECT u AS person, b AS blog, (SELECT count(*) FROM likes WHERE user_id = u AND blog_id = b) > 0 AS stored, ` +
	visibility.ApartSQL("u", "author") + ` AS hidden FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS asked(u, b, author)`

// standing finds, in one trip, which of the locked blogs' likes exist, and whose user may not see the blog.
func standing(ctx context.Context, tx *outbox.Tx, pairs []pair, blogs map[int64]*ent.Blog) (stored, hidden map[pair]bool, err error) {
	users, ids := columns(lo.Filter(pairs, func(like pair, _ int) bool { return blogs[like.Blog] != nil }))
	rows, err := store.Select[struct {
		Person, Blog   int64
		Stored, Hidden bool
	}](ctx, tx, standingSQL, users, ids, slice.Map(ids, func(id int64) int64 { return blogs[id].AuthorID }))
	stored, hidden = map[pair]bool{}, map[pair]bool{}
	for _, row := range rows {
		like := pair{row.Person, row.Blog}
		stored[like], hidden[like] = row.Stored, row.Hidden
	}
	return stored, hidden, err
}

// enter adds a click to the ledger, and returns whether the user now likes the blog.
func (s *Service) enter(tx *outbox.Tx, changes ledger, c click, blog *ent.Blog) bool {
	before := changes.isLiked(c.pair)
	after := c.action(before)
	if after == before {
		return after
	}
	s.blogs.Invalidate(tx, blog.ID)
	tx.Drop(s.recent.Key(c.User))
	if !after || blog.LikeCount-blog.BaseLikeCount < cachedEarliest {
		tx.Drop(s.earliest.Key(blog.ID))
	}
	if after {
		changes.add(c.pair, blog)
	} else {
		changes.remove(c.pair, blog)
	}
	return after
}
