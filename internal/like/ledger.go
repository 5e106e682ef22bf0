package like

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
)

// ledger is the net effect of a batch of clicks on locked blogs.
type ledger struct {
	// stored is the likes that existed before the batch.
	stored  map[pair]bool
	removed map[pair]bool
	// added holds the time of each new like.
	added   map[pair]int64
	changed map[int64]*ent.Blog
}

func newLedger(stored map[pair]bool) ledger {
	return ledger{stored: stored, removed: map[pair]bool{}, added: map[pair]int64{}, changed: map[int64]*ent.Blog{}}
}

func (l ledger) isLiked(like pair) bool {
	return l.added[like] != 0 || l.stored[like] && !l.removed[like]
}

func (l ledger) add(like pair, blog *ent.Blog) {
	blog.LikeCount++
	// Rising times keep the true order, whatever the instances' clocks say.
	blog.LastLikedAt = max(time.Now().UnixMicro(), blog.LastLikedAt+1)
	l.added[like], l.changed[blog.ID] = blog.LastLikedAt, blog
}

func (l ledger) remove(like pair, blog *ent.Blog) {
	blog.LikeCount = max(blog.LikeCount-1, 0) // a damaged count must not fail the whole batch
	delete(l.added, like)
	l.removed[like], l.changed[blog.ID] = true, blog
}

// newLikes describes the likes that the batch adds, oldest first.
func (l ledger) newLikes() []Event {
	likes := lo.Keys(l.added)
	slices.SortFunc(likes, func(a, b pair) int { return cmp.Compare(l.added[a], l.added[b]) })
	return slice.Map(likes, func(like pair) Event {
		return Event{BlogID: like.Blog, AuthorID: l.changed[like.Blog].AuthorID, LikerID: like.User}
	})
}

// save writes each table's changes in one statement, whose text and plan are the
// same for any size of batch.
func (l ledger) save(ctx context.Context, tx *outbox.Tx) error {
	if len(l.removed) > 0 {
		users, blogs := columns(lo.Keys(l.removed))
		_, err := tx.Exec(ctx, `
			DELETE FROM likes WHERE (user_id, blog_id) IN (SELECT u, b FROM unnest($1::bigint[], $2::bigint[]) AS removed(u, b))`,
			users, blogs)
		if err != nil {
			return err
		}
	}
	if len(l.added) > 0 {
		added := lo.Keys(l.added)
		users, blogs := columns(added)
		_, err := tx.Exec(ctx, `
			INSERT INTO likes (user_id, blog_id, liked_at)
			SELECT u, b, t FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS added(u, b, t)`,
			users, blogs, slice.Map(added, func(like pair) int64 { return l.added[like] }))
		if err != nil {
			return err
		}
	}
	if len(l.changed) == 0 {
		return nil
	}
	blogs := lo.Values(l.changed)
	_, err := tx.Exec(ctx, `
		UPDATE blogs SET like_count = likes, last_liked_at = latest
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) AS changed(blog, likes, latest) WHERE id = blog`,
		slice.Map(blogs, func(b *ent.Blog) int64 { return b.ID }),
		slice.Map(blogs, func(b *ent.Blog) int64 { return int64(b.LikeCount) }),
		slice.Map(blogs, func(b *ent.Blog) int64 { return b.LastLikedAt }))
	return err
}
