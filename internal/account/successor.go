package account

import (
	"context"
	"fmt"
	"time"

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
	// Few phones have a past, and every sign-in comes here.
	hasPast, err := store.SelectOne[bool](ctx, tx, `
		SELECT EXISTS (SELECT 1 FROM users WHERE former_phone = $1) OR EXISTS (SELECT 1 FROM former_phones WHERE digest = $1)`, digest)
	if err != nil || !hasPast {
		return err
	}
	if err := s.succeed(ctx, tx, user, digest); err != nil {
		return err
	}
	// An account that moved away may since have been deleted, and have a successor.
	moved, err := store.Select[int64](ctx, tx, `
		SELECT DISTINCT COALESCE(successor_id, u.id) FROM former_phones JOIN users u ON u.id = user_id
		WHERE digest = $1 AND heir_id = 0`, digest)
	if err != nil {
		return fmt.Errorf("finding the accounts that left a phone: %w", err)
	}
	if _, err := tx.Exec(ctx, `UPDATE former_phones SET heir_id = $2 WHERE digest = $1`, digest, user.ID); err != nil {
		return fmt.Errorf("linking a phone's accounts: %w", err)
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

// leavePhone remembers that a locked account, and the deleted ones that it has succeeded, had its phone until now.
func (s *Service) leavePhone(ctx context.Context, tx *outbox.Tx, user *ent.User) error {
	_, err := tx.Exec(ctx, `
		INSERT INTO former_phones (digest, user_id, left_at) SELECT $1, id, $3 FROM users WHERE id = $2 OR successor_id = $2
		ON CONFLICT (digest, user_id) DO UPDATE SET left_at = excluded.left_at, heir_id = 0`,
		s.phoneDigest(user.Phone), user.ID, time.Now().UnixMicro())
	if err != nil {
		return fmt.Errorf("remembering a former phone: %w", err)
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

// Earlier returns a query for the accounts whose deeds count against a user's limits, with the columns earlier_id and
// until. A deleted account counts whole, and one that moved away up to that microsecond. user is an SQL expression.
func Earlier(user string) string {
	return `SELECT id AS earlier_id, 9223372036854775807 AS until FROM users WHERE successor_id = ` + user +
		` UNION ALL SELECT user_id, left_at FROM former_phones WHERE heir_id = ` + user
}
