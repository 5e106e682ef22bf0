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
		if err := s.features.Follows.Remove(ctx, tx, by.UserID, userID); err != nil {
			return err
		}
		return s.features.Follows.Remove(ctx, tx, userID, by.UserID)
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

// moveBlocks has the blocks against a deleted account hold against its phone's new one.
func (s *Service) moveBlocks(ctx context.Context, tx *outbox.Tx, returns []account.Return) error {
	for _, r := range returns {
		blockers, err := store.Select[int64](ctx, tx,
			`UPDATE blocks SET blocked_id = $1 WHERE blocked_id = $2 RETURNING blocker_id`, r.UserID, r.FormerID)
		if err != nil {
			return fmt.Errorf("moving blocks to a new account: %w", err)
		}
		s.features.Visibility.InvalidateBlocks(tx, append(blockers, r.UserID, r.FormerID)...)
	}
	return nil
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
