package feed

import (
	"context"
	"embed"
	"slices"

	"github.com/redis/go-redis/v9"
	"github.com/samber/lo"

	entfeedevent "github.com/tandian/tandian/ent/feedevent"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/slice"
)

const (
	pushBatch = 100
	// pushChunk keeps requests from waiting long behind a push.
	pushChunk = 500
	// hasUnpushed finds the publications of an instance that died before it pushed them.
	hasUnpushed = `(SELECT min(id) FROM feed_events WHERE NOT pushed AND NOT large_author) IS NOT NULL`
)

//go:embed *.lua
var scripts embed.FS

var pushScript = kv.NewScript(scripts, "push.lua")

// push copies ordinary authors' publications to their followers' inboxes. Until
// it has, readers merge them in, so a late or repeated push changes no answer.
func (s *Service) push(ctx context.Context) error {
	rows, err := s.db.Ent().FeedEvent.Query().Where(entfeedevent.Pushed(false), entfeedevent.LargeAuthor(false)).
		Order(entfeedevent.ByID()).Limit(pushBatch).All(ctx)
	if err != nil || len(rows) == 0 {
		return err
	}
	entries := slice.Map(rows, entryOf)
	byAuthor := lo.GroupBy(entries, func(e entry) int64 { return e.Author })
	follows, err := s.followsOf(ctx, lo.Keys(byAuthor))
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(follows, pushChunk) {
		err := kv.Run(ctx, s.redis, func(pipe redis.Pipeliner) {
			for _, f := range chunk {
				pushScript.Queue(ctx, pipe, s.inboxKey(f.Follower), withMembers([]any{inboxSize}, byAuthor[f.Followee])...)
			}
		})
		if err != nil {
			return err
		}
	}
	_, err = s.db.Write(ctx, `UPDATE feed_events SET pushed = true WHERE id = ANY($1)`, slice.Map(entries, func(e entry) int64 { return e.At }))
	if err != nil {
		return err
	}
	if len(entries) == pushBatch {
		s.pushDue.Raise()
	}
	return s.caches.Drop(ctx, s.unpushed.Key()) // This is only so that readers have less to merge.
}
