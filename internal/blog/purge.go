package blog

import (
	"context"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entblog "github.com/tandian/tandian/ent/blog"
	entcomment "github.com/tandian/tandian/ent/comment"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

const commentPurgeBatch = 200

// eraseBlogs deletes a deleted account's newest blog. It takes one at a time, so
// the clock is never held for long.
func (s *Service) eraseBlogs(ctx context.Context, userID int64) (more bool, err error) {
	ids, err := s.db.Ent().Blog.Query().Where(entblog.AuthorID(userID)).
		Order(ent.Desc(entblog.FieldPublishedAt)).Limit(1).IDs(ctx)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	return true, fault.IgnoreMissing(s.Delete(ctx, actor.Actor{UserID: userID}, ids[0], nil))
}

// eraseComments deletes some of a deleted account's comments.
func (s *Service) eraseComments(ctx context.Context, userID int64) (more bool, err error) {
	found, err := s.db.Ent().Comment.Query().Where(entcomment.AuthorID(userID)).Limit(commentPurgeBatch).All(ctx)
	if err != nil || len(found) == 0 {
		return false, err
	}
	blogIDs := lo.Uniq(slice.Map(found, func(row *ent.Comment) int64 { return row.BlogID }))
	inBatch := store.In(entcomment.FieldID, slice.Map(found, func(row *ent.Comment) int64 { return row.ID }))
	return true, s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		if _, err := tx.Ent().Blog.Query().Where(store.In(entblog.FieldID, blogIDs), store.Locked).IDs(ctx); err != nil {
			return err
		}
		s.Invalidate(tx, blogIDs...)
		// Some may have been deleted before their blogs were locked.
		comments, err := tx.Ent().Comment.Query().Where(inBatch).All(ctx)
		if err != nil {
			return err
		}
		if _, err := tx.Ent().Comment.Delete().Where(inBatch).Exec(ctx); err != nil {
			return err
		}
		for blogID, count := range lo.CountValuesBy(comments, func(row *ent.Comment) int64 { return row.BlogID }) {
			if err := countComments(ctx, tx, blogID, -count); err != nil {
				return err
			}
		}
		return s.CommentDeleted.Record(ctx, tx, slice.Map(comments, func(row *ent.Comment) CommentEvent {
			return CommentEvent{CommentID: row.ID, BlogID: row.BlogID, AuthorID: userID}
		})...)
	})
}
