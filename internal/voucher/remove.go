package voucher

import (
	"context"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/acts"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
)

// removedTitle is what orders show of a voucher that a moderator took down.
const removedTitle = "Removed offer"

// Removal names a voucher that was taken down, and the record of that.
type Removal struct{ VoucherID, ShopID, ActID int64 }

// Text is all that a shop has written in a voucher.
func Text(row *ent.Voucher) string {
	return strings.Join(lo.Compact([]string{row.Title, lo.FromPtr(row.Subtitle), lo.FromPtr(row.Rules)}), "\n")
}

// Remove is a moderator's way to take a voucher's text away. The voucher runs out at once, so its buyers get their money back.
func (s *Service) Remove(ctx context.Context, tx *outbox.Tx, by actor.Actor, id int64, reason *string) error {
	locked, err := LockOne(ctx, tx, id)
	if err != nil || locked.Removed {
		return err
	}
	actID, err := acts.RecordForTelling(ctx, tx, by, acts.Act{
		Action: acts.VoucherRemoved, Kind: ident.Voucher, ID: id, Reason: reason, Removed: Text(locked.Voucher),
	})
	if err != nil {
		return err
	}
	update := tx.Ent().Voucher.UpdateOneID(id).SetRemoved(true).SetWithdrawn(true).SetValidUntil(stored(time.Now())).SetRefundsRaised(false).
		SetTitle(removedTitle).ClearSubtitle().ClearRules()
	if err := s.save(ctx, tx, locked, update, by.UserID); err != nil {
		return err
	}
	if err := s.TermsChanged.Record(ctx, tx, Event{VoucherID: id}); err != nil {
		return err
	}
	return s.Removed.Record(ctx, tx, Removal{VoucherID: id, ShopID: locked.ShopID, ActID: actID})
}
