package app

import (
	"context"

	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// wireDeletion lists all that happens to an account that is deleted: first in the
// same transaction, and then in the job that purges it.
func (a *App) wireDeletion() {
	a.Accounts.Deleted.Inline(func(ctx context.Context, tx *outbox.Tx, deleted []account.Event) error {
		for _, e := range deleted {
			if err := a.Orders.CloseAccount(ctx, tx, e.UserID); err != nil {
				return err
			}
			if err := a.Staff.RemoveUser(ctx, tx, e.UserID); err != nil {
				return err
			}
		}
		return nil
	})
	// Blogs go before follows, so that followers' open feeds hear of each deletion.
	a.Accounts.OnPurge(
		a.Blogs.PurgeBlogs, a.Blogs.PurgeComments, a.Likes.Purge, a.Follows.Purge, a.Shops.PurgeSaved,
		a.Moderation.PurgeBlocks, a.Moderation.PurgeText, a.Media.PurgeUploads,
		a.Notifications.PurgeActs, a.Notifications.PurgeReceived, a.Notifications.PurgeWatches,
	)
}
