package like

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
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
	Blog  *ent.Blog
	Liked bool
}

// Click returns once the action is committed. Concurrent clicks share one
// transaction, so a viral blog's row is locked once for all of them.
func (s *Service) Click(ctx context.Context, by actor.Actor, blogID int64, action Action) (Outcome, error) {
	if err := by.RequireUser(); err != nil {
		return Outcome{}, err
	}
	outcome, err := s.clicks.Do(ctx, click{pair{by.UserID, blogID}, action})
	if err == nil && outcome.Blog == nil {
		err = fault.Missing("id", "blog")
	}
	return outcome, err
}

func (s *Service) apply(ctx context.Context, clicks []click) (outcomes []Outcome, err error) {
	pairs := lo.Uniq(slice.Map(clicks, func(c click) pair { return c.pair }))
	_, blogIDs := columns(pairs)
	err = s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		rows, err := tx.Ent().Blog.Query().Where(store.In(entblog.FieldID, lo.Uniq(blogIDs)), store.Locked).All(ctx)
		if err != nil {
			return err
		}
		stored, err := existing(ctx, tx, pairs)
		if err != nil {
			return err
		}
		book := ledger{
			blogs: lo.KeyBy(rows, func(row *ent.Blog) int64 { return row.ID }), stored: stored,
			added: map[pair]int64{}, removed: map[pair]bool{}, changed: map[int64]*ent.Blog{},
		}
		outcomes = slice.Map(clicks, func(c click) Outcome { return s.enter(tx, book, c) })
		return book.save(ctx, tx)
	})
	return outcomes, err
}

// ledger is the net effect of a batch of clicks on locked blogs.
type ledger struct {
	blogs, changed  map[int64]*ent.Blog
	stored, removed map[pair]bool
	// added holds the time of each new like.
	added map[pair]int64
}

func (s *Service) enter(tx *outbox.Tx, book ledger, c click) Outcome {
	blog := book.blogs[c.Blog]
	before := book.added[c.pair] != 0 || book.stored[c.pair] && !book.removed[c.pair]
	after := c.action(before)
	if blog == nil || after == before {
		return Outcome{blog, after}
	}
	book.changed[blog.ID] = blog
	tx.Drop(s.blogs.Key(blog.ID), s.recent.Key(c.User))
	if !after || blog.LikeCount-blog.BaseLikeCount < maxEarliest {
		tx.Drop(s.earliest.Key(blog.ID))
	}
	if after {
		// Rising times keep the true order, whatever the instances' clocks say.
		blog.LikeCount, blog.LastLikedAt = blog.LikeCount+1, max(time.Now().UnixMicro(), blog.LastLikedAt+1)
		book.added[c.pair] = blog.LastLikedAt
	} else {
		blog.LikeCount = max(blog.LikeCount-1, 0) // a damaged count must not fail the whole batch
		delete(book.added, c.pair)
		book.removed[c.pair] = true
	}
	return Outcome{blog, after}
}

func (book ledger) save(ctx context.Context, tx *outbox.Tx) error {
	if len(book.removed) > 0 {
		users, blogs := columns(slices.Collect(maps.Keys(book.removed)))
		_, err := tx.Exec(ctx, `
			DELETE FROM likes WHERE (user_id, blog_id) IN (SELECT u, b FROM unnest($1::bigint[], $2::bigint[]) AS removed(u, b))`, users, blogs)
		if err != nil {
			return err
		}
	}
	if len(book.added) > 0 {
		added := slices.Collect(maps.Keys(book.added))
		users, blogs := columns(added)
		_, err := tx.Exec(ctx, `
			INSERT INTO likes (user_id, blog_id, liked_at) SELECT u, b, t FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS added(u, b, t)`,
			users, blogs, slice.Map(added, func(p pair) int64 { return book.added[p] }))
		if err != nil {
			return err
		}
	}
	if len(book.changed) == 0 {
		return nil
	}
	blogs := slices.Collect(maps.Values(book.changed))
	_, err := tx.Exec(ctx, `
		UPDATE blogs SET like_count = likes, last_liked_at = latest
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS changed(blog, likes, latest) WHERE id = blog`,
		slice.Map(blogs, func(b *ent.Blog) int64 { return b.ID }),
		slice.Map(blogs, func(b *ent.Blog) int64 { return int64(b.LikeCount) }),
		slice.Map(blogs, func(b *ent.Blog) int64 { return b.LastLikedAt }))
	return err
}
