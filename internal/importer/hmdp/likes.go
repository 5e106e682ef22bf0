package hmdp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	entlike "github.com/tandian/tandian/ent/like"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// earliestLike tells a time in milliseconds from a blog's ID, which some
// installations stored as the score.
var earliestLike = float64(time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli())

// like is one person's like of a blog, at a time in microseconds.
type like struct{ user, at int64 }

// importLikes reads who liked what from the old Redis, and writes nothing to it. The dump's totals
// already count these likes, so each one that becomes a row is taken off its blog's baseline.
func (r *run) importLikes(ctx context.Context) error {
	if r.LikesFrom == "" {
		return nil
	}
	options, err := redis.ParseURL(r.LikesFrom)
	if err != nil { // The error may quote the password.
		return errors.New("--likes-from must look like redis://:PASSWORD@HOST:6379/0")
	}
	old := redis.NewClient(options)
	defer old.Close()

	var added, found, skipped, maybeDeleted, unordered int
	for _, blog := range slices.Sorted(maps.Keys(r.blogs)) {
		likers, err := likersOf(ctx, old, blog)
		if err != nil {
			return fmt.Errorf("--likes-from, at %s: %w", options.Addr, err)
		}
		if slices.ContainsFunc(likers, func(z redis.Z) bool { return z.Score < earliestLike }) {
			unordered++
		}
		var likes []like
		for _, liker := range likers {
			user, _ := strconv.ParseInt(fmt.Sprint(liker.Member), 10, 64) // No user has the ID 0.
			if r.users[user] == 0 {
				skipped++
				r.note("skipped a like of blog %d: user %.40q points nowhere", blog, liker.Member)
				continue
			}
			milliseconds := min(liker.Score, float64(time.Now().UnixMilli()))
			likes = append(likes, like{user: r.users[user], at: 1000 * int64(milliseconds)})
		}
		sure, err := r.withoutMaybeDeleted(ctx, r.blogs[blog], likes)
		if err != nil {
			return fmt.Errorf("reading the likes of blog %d: %w", blog, err)
		}
		maybeDeleted += len(likes) - len(sure)
		count, err := r.saveLikes(ctx, r.blogs[blog], sure)
		if err != nil {
			return fmt.Errorf("storing the likes of blog %d: %w", blog, err)
		}
		added += count
		found += len(sure)
	}
	if unordered > 0 {
		r.note("the order of likes could not be recovered for %d blogs, as the old Redis kept no times; "+
			"they are dated like their blogs", unordered)
	}
	r.noteMaybeDeleted("likes", maybeDeleted)
	return r.count("likes", added, found-added, skipped+maybeDeleted)
}

// withoutMaybeDeleted leaves out the likes that the site lacks, and that are older than its marks.
func (r *run) withoutMaybeDeleted(ctx context.Context, blogID int64, likes []like) ([]like, error) {
	if r.marks.upgraded.IsZero() || len(likes) == 0 {
		return likes, nil
	}
	stored, err := r.DB.Ent().Like.Query().Where(entlike.BlogID(blogID)).All(ctx)
	if err != nil {
		return nil, err
	}
	hasLiked := lo.KeyBy(stored, func(row *ent.Like) int64 { return row.UserID })
	return lo.Reject(likes, func(l like, _ int) bool {
		return hasLiked[l.user] == nil && r.marks.mayBeUnmarked(time.UnixMicro(l.at), l.user)
	}), nil
}

func likersOf(ctx context.Context, old *redis.Client, blog int64) ([]redis.Z, error) {
	key := "blog:liked:" + strconv.FormatInt(blog, 10)
	likers, err := old.ZRangeWithScores(ctx, key, 0, -1).Result()
	if !redis.HasErrorPrefix(err, "WRONGTYPE") {
		return likers, err
	}
	members, err := old.SMembers(ctx, key).Result()
	for _, member := range slices.Sorted(slices.Values(members)) {
		likers = append(likers, redis.Z{Member: member})
	}
	return likers, err
}

// saveLikes gives the likes rising times, none of them before their blog was published.
func (r *run) saveLikes(ctx context.Context, blogID int64, likes []like) (added int, err error) {
	var last int64
	// Two of hmdp's users with one phone are one user here.
	likes = lo.UniqBy(likes, func(l like) int64 { return l.user })
	likes = slices.DeleteFunc(likes, func(l like) bool { return r.marks.has(likeMark(l.user, blogID)) })
	err = inBatches(ctx, r, likes, func(ctx context.Context, tx *outbox.Tx, likes []like) error {
		blog, err := tx.Ent().Blog.Query().Where(entblog.ID(blogID), store.Locked).Only(ctx)
		if err != nil {
			return err
		}
		users := slice.Map(likes, func(l like) int64 { return l.user })
		if err := saveMarks(ctx, tx, slice.Map(users, func(user int64) string { return likeMark(user, blogID) })); err != nil {
			return err
		}
		stored, err := tx.Ent().Like.Query().Where(entlike.BlogID(blogID), store.In(entlike.FieldUserID, users)).All(ctx)
		if err != nil {
			return err
		}
		hasLiked := lo.KeyBy(stored, func(row *ent.Like) int64 { return row.UserID })
		var rows []*ent.LikeCreate
		for _, l := range likes {
			last = max(l.at, last+1, blog.PublishedAt)
			if hasLiked[l.user] == nil {
				rows = append(rows, tx.Ent().Like.Create().SetBlogID(blogID).SetUserID(l.user).SetLikedAt(last))
			}
		}
		if len(rows) == 0 {
			return nil
		}
		if err := tx.Ent().Like.CreateBulk(rows...).Exec(store.Unprepared(ctx)); err != nil {
			return err
		}
		added += len(rows)
		fromBaseline := min(len(rows), blog.BaseLikeCount)
		return tx.Ent().Blog.UpdateOneID(blogID).AddLikeCount(len(rows) - fromBaseline).AddBaseLikeCount(-fromBaseline).
			SetLastLikedAt(max(blog.LastLikedAt, last)).Exec(ctx)
	})
	return added, err
}
