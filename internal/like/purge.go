package like

import (
	"context"

	entlike "github.com/tandian/tandian/ent/like"
	"github.com/tandian/tandian/internal/blog"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
)

// erase takes back some of a deleted account's likes.
func (s *Service) erase(ctx context.Context, userID int64) (more bool, err error) {
	var likes []pair
	err = s.db.Ent().Like.Query().Where(entlike.UserID(userID)).Limit(clickBatch).
		Select(entlike.FieldUserID, entlike.FieldBlogID).Scan(ctx, &likes)
	if err != nil || len(likes) == 0 {
		return false, err
	}
	return true, s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		blogs, err := lockBlogs(ctx, tx, likes, true)
		if err != nil {
			return err
		}
		stored, err := existing(ctx, tx, likes)
		if err != nil {
			return err
		}
		changes := newLedger(stored)
		for like := range stored {
			s.enter(tx, changes, click{like, Unlike}, blogs[like.Blog])
		}
		return changes.save(ctx, tx)
	})
}

func (s *Service) deleteLikes(ctx context.Context, tx *outbox.Tx, deleted []blog.Event) error {
	ids := slice.Map(deleted, func(e blog.Event) int64 { return e.BlogID })
	tx.Drop(s.earliest.Keys(ids)...)
	_, err := tx.Ent().Like.Delete().Where(entlike.BlogIDIn(ids...)).Exec(ctx)
	return err
}
