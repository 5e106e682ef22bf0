package feed

import (
	"context"
	_ "embed"
	"maps"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/tandian/tandian/internal/follow"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	pushBatch = 100
	// pushChunk keeps requests from waiting long behind a push.
	pushChunk = 500
)

var (
	//go:embed push.lua
	pushSource string
	pushScript = kv.NewScript(pushSource)
)

// push copies ordinary authors' publications to their followers' inboxes. Until
// it has, readers merge them in, so a late or repeated push changes no answer.
func (s *Service) push(ctx context.Context) error {
	entries, err := store.Select[entry](ctx, s.db, `
		SELECT id AS score, blog_id AS blog, author_id AS author FROM feed_events WHERE NOT pushed AND NOT large_author ORDER BY id LIMIT $1`, pushBatch)
	if err != nil || len(entries) == 0 {
		return err
	}
	byAuthor := map[int64][]entry{}
	for _, e := range entries {
		byAuthor[e.Author] = append(byAuthor[e.Author], e)
	}
	follows, err := store.Select[follow.Pair](ctx, s.db,
		`SELECT follower_id, followee_id FROM follows WHERE followee_id = ANY($1)`, slices.Collect(maps.Keys(byAuthor)))
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(follows, pushChunk) {
		err := s.redis.Run(ctx, func(pipe redis.Pipeliner) {
			for _, f := range chunk {
				pushScript.Queue(ctx, pipe, s.inboxKey(f.Follower), withMembers([]any{inboxSize}, byAuthor[f.Followee])...)
			}
		})
		if err != nil {
			return err
		}
	}
	err = s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Exec(ctx, `UPDATE feed_events SET pushed = true WHERE id = ANY($1)`, slice.Map(entries, func(e entry) int64 { return e.Score }))
		return err
	})
	if err != nil {
		return err
	}
	if len(entries) == pushBatch {
		s.pushDue.Raise()
	}
	return s.redis.Delete(ctx, s.unpushed.Key(cache.Only)) // only so that readers have less to merge
}
