package voucher

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// sellers is the shops that have a voucher on sale now or later, with the Unix microsecond at which each one's last
// ends. The soonest comes first.
type sellers struct{ ShopIDs, Until []int64 }

// Sellers returns the IDs of the shops for which OnSale lists anything, if they are open. The list must not be changed.
func (s *Service) Sellers(ctx context.Context) ([]int64, error) {
	all, err := s.sellers.Get(ctx)
	if err != nil {
		return nil, err
	}
	now := time.Now().UnixMicro()
	return all.ShopIDs[sort.Search(len(all.Until), func(i int) bool { return all.Until[i] > now }):], nil
}

func (s *Service) loadSellers(ctx context.Context) (sellers, error) {
	type offer struct {
		ShopID     int64      `sql:"shop_id"`
		EndsAt     *time.Time `sql:"ends_at"`
		ValidUntil *time.Time `sql:"valid_until"`
	}
	offers, err := store.Select[offer](ctx, s.db, `SELECT shop_id, ends_at, valid_until FROM vouchers WHERE `+offered)
	if err != nil {
		return sellers{}, fmt.Errorf("listing the shops that have vouchers: %w", err)
	}
	until := map[int64]int64{}
	for _, o := range offers {
		end := int64(math.MaxInt64)
		for _, limit := range lo.Compact([]*time.Time{o.EndsAt, o.ValidUntil}) {
			end = min(end, limit.UnixMicro())
		}
		until[o.ShopID] = max(until[o.ShopID], end)
	}
	ids := lo.Keys(until)
	slices.SortFunc(ids, func(a, b int64) int { return cmp.Compare(until[a], until[b]) })
	return sellers{ShopIDs: ids, Until: slice.Map(ids, func(id int64) int64 { return until[id] })}, nil
}

func (s *Service) dropSellers(_ context.Context, tx *outbox.Tx, _ []Event) error {
	tx.Drop(s.sellers.Key())
	return nil
}
