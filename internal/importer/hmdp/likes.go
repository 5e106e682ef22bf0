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

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// earliestLike tells a time in milliseconds from a blog's ID, which some
// installations stored as the score.
var earliestLike = float64(time.Date(2015, 1, 1, 0, 0, 0, 0, time.UTC).UnixMilli())

// importLikes only reads the old Redis. Each like that it finds comes out of the blog's baseline.
func (r *run) importLikes(ctx context.Context) error {
	if r.LikesFrom == "" {
		return nil
	}
	options, err := redis.ParseURL(r.LikesFrom)
	if err != nil { // its message may quote the password
		return errors.New("--likes-from must look like redis://:PASSWORD@HOST:6379/0")
	}
	old := redis.NewClient(options)
	defer old.Close()

	var added, found, skipped, unordered int
	for _, blog := range slices.Sorted(maps.Keys(r.blogs)) {
		likers, err := likersOf(ctx, old, blog)
		if err != nil {
			return fmt.Errorf("--likes-from, at %s: %w", options.Addr, err)
		}
		if slices.ContainsFunc(likers, func(z redis.Z) bool { return z.Score < earliestLike }) {
			unordered++
		}
		var users, times []int64
		for _, liker := range likers {
			if user, _ := strconv.ParseInt(fmt.Sprint(liker.Member), 10, 64); r.users[user] != 0 {
				users, times = append(users, r.users[user]), append(times, 1000*int64(min(liker.Score, float64(time.Now().UnixMilli()))))
			} else {
				skipped++
				r.note("skipped a like of blog %d: user %.40q points nowhere", blog, liker.Member)
			}
		}
		count, err := r.saveLikes(ctx, r.blogs[blog], users, times)
		if err != nil {
			return err
		}
		added, found = added+count, found+len(users)
	}
	if unordered > 0 {
		r.note("the order of likes could not be recovered for %d blogs, as the old Redis kept no times; they are dated like their blogs", unordered)
	}
	return r.count("likes", added, found-added, skipped)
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

// saveLikes dates no like before its blog, and none like another.
func (r *run) saveLikes(ctx context.Context, blog int64, users, times []int64) (added int, err error) {
	var last int64
	err = inBatches(ctx, r, len(users), func(ctx context.Context, tx *outbox.Tx, start, end int) error {
		published, err := store.SelectOne[int64](ctx, tx, `SELECT score FROM blogs WHERE id = $1 FOR NO KEY UPDATE`, blog)
		if err != nil {
			return err
		}
		for i := start; i < end; i++ {
			last = max(times[i], last+1, published)
			times[i] = last
		}
		count, err := tx.Exec(ctx, `
			INSERT INTO likes (blog_id, user_id, liked_at) SELECT $1, u, t FROM unnest($2::bigint[], $3::bigint[]) AS l(u, t) WHERE true ON CONFLICT DO NOTHING`,
			blog, users[start:end], times[start:end])
		if err != nil {
			return err
		}
		added += int(count)
		_, err = tx.Exec(ctx, `
			UPDATE blogs SET like_count = like_count + GREATEST($2 - base_like_count, 0), base_like_count = GREATEST(base_like_count - $2, 0),
				last_liked_at = GREATEST(last_liked_at, $3) WHERE id = $1`, blog, count, last)
		return err
	})
	return added, err
}
