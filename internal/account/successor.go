package account

import (
	"context"
	"fmt"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Return says that a phone's owner has come back, as UserID, after deleting the account FormerID.
type Return struct{ UserID, FormerID int64 }

// succeed makes a new, locked account the successor of those that its phone has deleted, so that deleting an account
// escapes no suspension, block or limit.
func (s *Service) succeed(ctx context.Context, tx *outbox.Tx, user *ent.User) error {
	samePhone := entuser.FormerPhone(s.phoneDigest(user.Phone))
	unlinked, err := tx.Ent().User.Query().Where(samePhone, entuser.SuccessorIDIsNil(), store.Locked).All(ctx)
	if err != nil || len(unlinked) == 0 {
		return err
	}
	last := unlinked[len(unlinked)-1]
	if err := tx.Ent().User.Update().Where(samePhone).SetSuccessorID(user.ID).Exec(ctx); err != nil {
		return fmt.Errorf("linking a phone's accounts: %w", err)
	}
	if until := SuspendedUntil(last); until != nil && !s.isAdmin(user.Phone) {
		if err := s.setSuspension(ctx, tx, user, until); err != nil {
			return err
		}
	}
	return s.Returned.Record(ctx, tx, Return{UserID: user.ID, FormerID: last.ID})
}

// FormerIDs returns the accounts that a user's phone has deleted.
func FormerIDs(ctx context.Context, tx *outbox.Tx, userID int64) ([]int64, error) {
	ids, err := tx.Ent().User.Query().Where(entuser.SuccessorID(userID)).IDs(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding a user's earlier accounts: %w", err)
	}
	return ids, nil
}
