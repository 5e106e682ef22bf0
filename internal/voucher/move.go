package voucher

import (
	"context"
	"time"

	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Move names a merged shop and its heir.
type Move struct{ From, To int64 }

// move takes all of a merged shop's vouchers at once, so that its totals can go with them. A running sale only waits
// for the lock. Those of a shop that had closed run out, so that buyers whom the closing has not reached still get their money.
func (s *Service) move(ctx context.Context, tx *outbox.Tx, from, to int64) (more bool, err error) {
	ids, err := tx.Ent().Voucher.Query().Where(entvoucher.ShopID(from), store.Locked).IDs(ctx)
	if err != nil || len(ids) == 0 {
		return false, err
	}
	s.Invalidate(tx, ids...)
	old, err := tx.Ent().Shop.Get(ctx, from)
	if err != nil {
		return false, err
	}
	moving := store.In(entvoucher.FieldID, ids)
	if old.Closed {
		now := stored(time.Now())
		err := tx.Ent().Voucher.Update().Where(moving, entvoucher.Or(entvoucher.ValidUntilIsNil(), entvoucher.ValidUntilGT(now))).
			SetWithdrawn(true).SetValidUntil(now).SetRefundsRaised(false).Exec(ctx)
		if err != nil {
			return false, err
		}
	}
	if err := tx.Ent().Voucher.Update().Where(moving).SetShopID(to).Exec(ctx); err != nil {
		return false, err
	}
	if err := s.TermsChanged.Record(ctx, tx, slice.Map(ids, func(id int64) Event { return Event{VoucherID: id} })...); err != nil {
		return false, err
	}
	return false, s.Moved.Record(ctx, tx, Move{From: from, To: to})
}
