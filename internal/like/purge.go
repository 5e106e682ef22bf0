package like

import (
	"context"

	entlike "github.com/tandian/tandian/ent/like"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// Purge takes back some of a deleted account's likes. It is an account.PurgeStep.
func (s *Service) Purge(ctx context.Context, userID int64) (more bool, err error) {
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
