package like

import (
	"context"
	"slices"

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
		hidden, err := hiddenBlogs(ctx, tx, pairs, blogs)
		if err != nil {
			return err
		}
		stored, err := existing(ctx, tx, pairs)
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

// hiddenBlogs returns the likes whose user may not see the blog.
func hiddenBlogs(ctx context.Context, tx *outbox.Tx, pairs []pair, blogs map[int64]*ent.Blog) (map[pair]bool, error) {
	pairs = lo.Filter(pairs, func(like pair, _ int) bool { return blogs[like.Blog] != nil })
	people := slice.Map(pairs, func(like pair) visibility.Pair {
		return visibility.Pair{Actor: like.User, Person: blogs[like.Blog].AuthorID}
	})
	apart, err := visibility.Apart(ctx, tx, people)
	hidden := map[pair]bool{}
	for i, like := range pairs {
		if slices.Contains(apart, people[i]) {
			hidden[like] = true
		}
	}
	return hidden, err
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
