// Package visibility decides who is hidden from whom: either side of a block from
// the other, a suspended user from all but admins, and a deleted account from
// everyone. Shared caches hold rows, and this filter stands above them.
package visibility

import (
	"context"
	"slices"
	"time"

	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/page"
	"github.com/tandian/tandian/internal/platform/store"
)

// Service is the feature. Package moderation writes its table of blocks.
type Service struct {
	db       *store.DB
	blocks   *cache.Cache[blocks]
	ejected  *cache.Single[account.Ejected]
	accounts *account.Service
}

// blocks is one user's blocks in both directions, by rising ID.
type blocks struct {
	Blocking  []int64 `json:"b,omitempty"`
	BlockedBy []int64 `json:"y,omitempty"`
}

// New returns the feature.
func New(on feature.Platform, accounts *account.Service) *Service {
	s := &Service{db: on.DB, accounts: accounts, ejected: accounts.Ejected()}
	s.blocks = cache.New(on.Caches, cache.Spec[blocks]{Name: "blocks", Load: s.loadBlocks})
	return s
}

// Filtered returns a Loader that leaves out the rows of hidden people.
func Filtered[T any](s *Service, load func(context.Context, []int64) ([]*T, error), personOf func(*T) int64,
) page.Loader[T] {
	return func(ctx context.Context, by actor.Actor, ids []int64) ([]*T, error) {
		rows, err := load(ctx, ids)
		if err != nil {
			return nil, err
		}
		hidden, err := s.Hidden(ctx, by)
		if err != nil {
			return nil, err
		}
		for i, row := range rows {
			if row != nil && hidden(personOf(row)) {
				rows[i] = nil
			}
		}
		return rows, nil
	}
}

// Hidden returns a test of whether a person is hidden from the viewer. Blocking
// an admin hides nothing from them, or it would be a way to escape moderation.
func (s *Service) Hidden(ctx context.Context, by actor.Actor) (func(person int64) bool, error) {
	ejected, err := s.ejected.Get(ctx)
	if err != nil {
		return nil, err
	}
	mine, err := s.blocksOf(ctx, by)
	if err != nil {
		return nil, err
	}
	now := time.Now().UnixMicro()
	return func(person int64) bool {
		standing := (*ejected)[person]
		switch {
		case person == by.UserID:
			return false
		case standing.Deleted, has(mine.Blocking, person):
			return true
		case by.Can(actor.Moderate):
			return false
		default:
			return has(mine.BlockedBy, person) || standing.SuspendedUntil > now
		}
	}, nil
}

// Blocks reports whether the viewer blocks a person.
func (s *Service) Blocks(ctx context.Context, by actor.Actor, person int64) (bool, error) {
	mine, err := s.blocksOf(ctx, by)
	if err != nil {
		return false, err
	}
	return has(mine.Blocking, person), nil
}

// InvalidateBlocks is for a transaction that changes these users' blocks, on either side.
func (s *Service) InvalidateBlocks(tx *outbox.Tx, userIDs ...int64) {
	tx.Drop(s.blocks.Keys(userIDs)...)
}

func (s *Service) blocksOf(ctx context.Context, by actor.Actor) (*blocks, error) {
	if by.IsGuest() {
		return &blocks{}, nil
	}
	return s.blocks.Get(ctx, by.UserID)
}

func has(rising []int64, id int64) bool {
	_, found := slices.BinarySearch(rising, id)
	return found
}
