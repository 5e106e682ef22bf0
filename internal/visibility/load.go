package visibility

import (
	"context"
	"fmt"

	"github.com/samber/lo"

	entblock "github.com/tandian/tandian/ent/block"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

func (s *Service) loadBlocks(ctx context.Context, userIDs []int64) (map[int64]*blocks, error) {
	rows, err := s.db.Ent().Block.Query().
		Where(entblock.Or(store.In(entblock.FieldBlockerID, userIDs), store.In(entblock.FieldBlockedID, userIDs))).
		Order(entblock.ByBlockerID(), entblock.ByBlockedID()).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("loading blocks: %w", err)
	}
	byUser := lo.Associate(userIDs, func(id int64) (int64, *blocks) { return id, &blocks{} })
	for _, row := range rows {
		if blocker := byUser[row.BlockerID]; blocker != nil {
			blocker.Blocking = append(blocker.Blocking, row.BlockedID)
		}
		if blocked := byUser[row.BlockedID]; blocked != nil {
			blocked.BlockedBy = append(blocked.BlockedBy, row.BlockerID)
		}
	}
	return byUser, nil
}

// Pair is someone who acts, and the person whose blog or profile they act on.
type Pair struct{ Actor, Person int64 }

// Apart returns those of the pairs that may not deal with each other: because of
// a block, or because either is suspended or deleted. It reads SQL, so a batch of
// writes can check all of its pairs in one statement of its transaction.
func Apart(ctx context.Context, from store.Querier, pairs []Pair) ([]Pair, error) {
	actors := slice.Map(pairs, func(p Pair) int64 { return p.Actor })
	people := slice.Map(pairs, func(p Pair) int64 { return p.Person })
	return store.Select[Pair](ctx, from, `
		SELECT actor, person FROM unnest($1::bigint[], $2::bigint[]) AS asked(actor, person)
		WHERE `+ApartSQL("actor", "person"), actors, people)
}

// ApartSQL is Apart as an SQL condition, of two expressions that give users' IDs.
func ApartSQL(actor, person string) string {
	return fmt.Sprintf(`(SELECT count(*) FROM users WHERE id IN (%[1]s, %[2]s) AND (deleted_at IS NOT NULL OR suspended_until > now()))
		+ (SELECT count(*) FROM blocks WHERE blocker_id = %[1]s AND blocked_id = %[2]s)
		+ (SELECT count(*) FROM blocks WHERE blocker_id = %[2]s AND blocked_id = %[1]s) > 0`, actor, person)
}
