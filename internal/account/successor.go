package account

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Return says that the phone of the account FormerID is now UserID's.
type Return struct {
	UserID, FormerID int64
	// Moved is set if the former account took another phone. Otherwise it was deleted.
	Moved bool
}

// inherit gives a locked account what its phone's earlier ones had earned, so that neither deleting an account nor
// changing its phone escapes a suspension, a block or a limit.
func (s *Service) inherit(ctx context.Context, tx *outbox.Tx, user *ent.User) error {
	digest := s.phoneDigest(user.Phone)
	if err := s.succeed(ctx, tx, user, digest); err != nil {
		return err
	}
	// An account that moved away may since have been deleted, and have a successor.
	moved, err := store.Select[int64](ctx, tx, `
		DELETE FROM former_phones WHERE digest = $1
		RETURNING (SELECT COALESCE(successor_id, users.id) FROM users WHERE users.id = user_id)`, digest)
	if err != nil {
		return fmt.Errorf("finding the accounts that left a phone: %w", err)
	}
	for _, id := range lo.Without(moved, user.ID) {
		former, err := tx.Ent().User.Get(ctx, id)
		if err != nil {
			return err
		}
		if err := s.takeOver(ctx, tx, user, former, true); err != nil {
			return err
		}
	}
	return nil
}

// succeed makes an account the successor of those that its phone has deleted.
func (s *Service) succeed(ctx context.Context, tx *outbox.Tx, user *ent.User, digest string) error {
	unlinked, err := tx.Ent().User.Query().Where(entuser.FormerPhone(digest), entuser.SuccessorIDIsNil(), store.Locked).All(ctx)
	if err != nil || len(unlinked) == 0 {
		return err
	}
	last := unlinked[len(unlinked)-1]
	earlier := entuser.Or(store.In(entuser.FieldID, slice.Map(unlinked, idOf)), entuser.SuccessorID(last.ID))
	if err := tx.Ent().User.Update().Where(earlier).SetSuccessorID(user.ID).Exec(ctx); err != nil {
		return fmt.Errorf("linking a phone's accounts: %w", err)
	}
	return s.takeOver(ctx, tx, user, last, false)
}

func (s *Service) takeOver(ctx context.Context, tx *outbox.Tx, user, former *ent.User, moved bool) error {
	if until := SuspendedUntil(former); until != nil && until.After(lo.FromPtr(user.SuspendedUntil)) && !s.isAdmin(user.Phone) {
		if err := s.setSuspension(ctx, tx, user, until); err != nil {
			return err
		}
	}
	return s.Returned.Record(ctx, tx, Return{UserID: user.ID, FormerID: former.ID, Moved: moved})
}

// FormerIDs returns the accounts that a user's phone has deleted.
func FormerIDs(ctx context.Context, tx *outbox.Tx, userID int64) ([]int64, error) {
	ids, err := tx.Ent().User.Query().Where(entuser.SuccessorID(userID)).IDs(ctx)
	if err != nil {
		return nil, fmt.Errorf("finding a user's earlier accounts: %w", err)
	}
	return ids, nil
}
