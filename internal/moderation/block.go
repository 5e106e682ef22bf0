package moderation

import (
	"context"
	"fmt"
	"time"

	"github.com/tandian/tandian/ent"
	entblock "github.com/tandian/tandian/ent/block"
	entuser "github.com/tandian/tandian/ent/user"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
)

// maxBlocks is the most people that one user may block.
const maxBlocks = 1000

var blockCursors = page.NewKind(17)

// Block hides two people from each other, and ends the follows between them. A repeat changes nothing.
func (s *Service) Block(ctx context.Context, by actor.Actor, userID int64) error {
	return s.changeBlock(ctx, by, userID, func(ctx context.Context, tx *outbox.Tx) error {
		err := tx.Ent().Block.Create().SetBlockerID(by.UserID).SetBlockedID(userID).SetBlockedAt(time.Now().UnixMicro()).
			OnConflictColumns(entblock.FieldBlockedID, entblock.FieldBlockerID).Ignore().Exec(ctx)
		if err != nil {
			return err
		}
		blocks, err := tx.Ent().Block.Query().Where(entblock.BlockerID(by.UserID), entblock.HasBlockedWith(entuser.DeletedAtIsNil())).Count(ctx)
		if err != nil {
			return err
		}
		if blocks > maxBlocks {
			return fault.Refuse(fault.LimitReached, "id", "you can block at most %d people", maxBlocks)
		}
		return s.endFollows(ctx, tx, by.UserID, []int64{userID})
	})
}

// Unblock undoes Block, but brings no follow back. A repeat changes nothing.
func (s *Service) Unblock(ctx context.Context, by actor.Actor, userID int64) error {
	return s.changeBlock(ctx, by, userID, func(ctx context.Context, tx *outbox.Tx) error {
		_, err := tx.Ent().Block.Delete().Where(entblock.BlockerID(by.UserID), entblock.BlockedID(userID)).Exec(ctx)
		return err
	})
}

// changeBlock locks both users, as following does, so no follow can slip past a block.
func (s *Service) changeBlock(ctx context.Context, by actor.Actor, userID int64, write func(context.Context, *outbox.Tx) error) error {
	if err := by.RequireActive(); err != nil {
		return err
	}
	if userID == by.UserID {
		return input.Refuse("id", "must not be yourself")
	}
	return s.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		users, err := account.Lock(ctx, tx, by.UserID, userID)
		if err != nil {
			return err
		}
		if users[userID] == nil {
			return fault.Missing("id", "user")
		}
		s.features.Visibility.InvalidateBlocks(tx, by.UserID, userID)
		return write(ctx, tx)
	})
}

// inheritBlocks has the blocks against a phone's earlier account hold against its present one.
func (s *Service) inheritBlocks(ctx context.Context, tx *outbox.Tx, returns []account.Return) error {
	for _, r := range returns {
		blockers, err := store.Select[int64](ctx, tx, `
			INSERT INTO blocks (blocker_id, blocked_id, blocked_at)
			SELECT blocker_id, $1, blocked_at FROM blocks WHERE blocked_id = $2 AND blocker_id <> $1
			ON CONFLICT DO NOTHING RETURNING blocker_id`, r.UserID, r.FormerID)
		if err != nil {
			return fmt.Errorf("giving blocks to a phone's new account: %w", err)
		}
		s.features.Visibility.InvalidateBlocks(tx, append(blockers, r.UserID, r.FormerID)...)
		if !r.Moved {
			former, err := store.Select[int64](ctx, tx, `DELETE FROM blocks WHERE blocked_id = $1 RETURNING blocker_id`, r.FormerID)
			if err != nil {
				return fmt.Errorf("ending the blocks of a deleted account: %w", err)
			}
			s.features.Visibility.InvalidateBlocks(tx, former...)
		}
		if err := s.endFollows(ctx, tx, r.UserID, blockers); err != nil {
			return err
		}
	}
	return nil
}

// endFollows ends the follows, either way, between a locked user and some others.
func (s *Service) endFollows(ctx context.Context, tx *outbox.Tx, userID int64, others []int64) error {
	tied, err := store.Select[int64](ctx, tx, `
		SELECT followee_id FROM follows WHERE follower_id = $1 AND followee_id = ANY($2)
		UNION SELECT follower_id FROM follows WHERE followee_id = $1 AND follower_id = ANY($2)`, userID, others)
	if err != nil || len(tied) == 0 {
		return err
	}
	if _, err := account.Lock(ctx, tx, tied...); err != nil {
		return err
	}
	for _, other := range tied {
		if err := s.features.Follows.Remove(ctx, tx, other, userID); err != nil {
			return err
		}
	}
	return s.features.Follows.Remove(ctx, tx, userID, tied...)
}

// IsBlocked reports whether the actor blocks a user.
func (s *Service) IsBlocked(ctx context.Context, by actor.Actor, userID int64) (bool, error) {
	return s.features.Visibility.Blocks(ctx, by, userID)
}

// Blocked returns a page of the people whom the actor blocks, the latest first.
func (s *Service) Blocked(ctx context.Context, by actor.Actor, request page.Request) (page.Page[ent.User], error) {
	list := page.List[ent.User]{Kind: blockCursors, Select: s.blocks.Select, Load: s.features.Accounts.Profiles}
	return list.Page(ctx, by, by.UserID, request)
}
