package app

// wireDeletion lists all that happens to an account that is deleted: first in the
// same transaction, and then in the job that purges it.
func (a *App) wireDeletion() {
	a.Accounts.OnClosing(a.Orders.CloseAccount, a.Staff.RemoveUser)
	// Blogs go before follows, so that followers' open feeds hear of each deletion.
	a.Accounts.OnPurge(
		a.Blogs.PurgeBlogs, a.Blogs.PurgeComments, a.Likes.Purge, a.Follows.Purge, a.Shops.PurgeSaved,
		a.Moderation.PurgeBlocks, a.Moderation.PurgeText, a.Media.PurgeUploads,
		a.Notifications.PurgeActs, a.Notifications.PurgeReceived, a.Notifications.PurgeWatches,
	)
}
