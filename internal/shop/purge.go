package shop

import (
	"context"

	entsavedshop "github.com/tandian/tandian/ent/savedshop"
	"github.com/tandian/tandian/internal/platform/store"
)

// PurgeSaved empties a deleted account's list of saved shops. It is an account.PurgeStep.
func (s *Service) PurgeSaved(ctx context.Context, userID int64) (more bool, err error) {
	return false, s.db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Ent().SavedShop.Delete().Where(entsavedshop.UserID(userID)).Exec(ctx)
		return err
	})
}
