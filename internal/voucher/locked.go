package voucher

import (
	"context"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entshop "github.com/tandian/tandian/ent/shop"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Locked is a voucher whose row a transaction holds. That lock comes before any change to the voucher's orders, so
// those changes happen one after another.
type Locked struct {
	*ent.Voucher
	shopClosed bool
}

// Lock locks the vouchers that exist. Unless told to wait, it leaves out those that another transaction holds.
func Lock(ctx context.Context, tx *outbox.Tx, wait bool, ids ...int64) (map[int64]*Locked, error) {
	lock := lo.Ternary(wait, store.Locked, store.SkipLocked)
	// ent reads the shops in a second statement, which sees a closing that committed during the wait.
	rows, err := tx.Ent().Voucher.Query().Where(store.In(entvoucher.FieldID, lo.Uniq(ids)), lock).
		WithShop(func(shops *ent.ShopQuery) { shops.Select(entshop.FieldClosed) }).All(ctx)
	if err != nil {
		return nil, fmt.Errorf("locking vouchers: %w", err)
	}
	return lo.Associate(rows, func(row *ent.Voucher) (int64, *Locked) {
		return row.ID, &Locked{Voucher: row, shopClosed: row.Edges.Shop.Closed}
	}), nil
}

// LockOne waits for one voucher, and refuses an ID that names none.
func LockOne(ctx context.Context, tx *outbox.Tx, id int64) (*Locked, error) {
	locked, err := Lock(ctx, tx, true, id)
	if err != nil {
		return nil, err
	}
	if locked[id] == nil {
		return nil, fault.Missing("id", "voucher")
	}
	return locked[id], nil
}

// HasRunOut reports whether the voucher's time is up.
func (v *Locked) HasRunOut(now time.Time) bool {
	return v.ValidUntil != nil && !now.Before(*v.ValidUntil)
}

// IsUsable reports whether a paid order can still be redeemed.
func (v *Locked) IsUsable(now time.Time) bool { return !v.shopClosed && !v.HasRunOut(now) }

// IsSelling reports whether orders may be placed. It does not look at a flash sale's window or stock.
func (v *Locked) IsSelling(now time.Time) bool {
	return !v.Withdrawn && v.IsUsable(now)
}

// isOpenSale reports whether this is a flash sale that a buyer could win now.
func (v *Locked) isOpenSale(now time.Time) bool {
	return IsFlash(v.Voucher) && v.IsSelling(now) && v.Stock > 0 && !now.Before(*v.BeginsAt) && now.Before(*v.EndsAt)
}

// Take is for new orders. They fix the voucher's terms, and take a flash sale's stock, of which the table's check
// refuses more than is left.
func (s *Service) Take(ctx context.Context, tx *outbox.Tx, v *Locked, orders int) error {
	update := tx.Ent().Voucher.Update().Where(entvoucher.ID(v.ID)).SetOrdered(true)
	if IsFlash(v.Voucher) {
		s.Invalidate(tx, v.ID)
		update.AddStock(-orders)
	} else if v.Ordered {
		return nil
	}
	return update.Exec(ctx)
}

// ReturnStock is for orders of a flash sale that have stopped being live, by a user's step or, with 0, the server's.
func (s *Service) ReturnStock(ctx context.Context, tx *outbox.Tx, sale *Locked, amount int, by int64) error {
	return s.save(ctx, tx, sale, tx.Ent().Voucher.UpdateOneID(sale.ID).AddStock(amount).AddReturned(amount), by)
}

// save runs an update of a locked voucher, and says so if that has made a sale available again.
func (s *Service) save(ctx context.Context, tx *outbox.Tx, v *Locked, update *ent.VoucherUpdateOne, by int64) error {
	now := time.Now()
	wasOpen := v.isOpenSale(now)
	saved, err := update.Save(ctx)
	if err != nil {
		return fmt.Errorf("updating voucher %d: %w", v.ID, err)
	}
	v.Voucher = saved
	s.Invalidate(tx, v.ID)
	if wasOpen || !v.isOpenSale(now) {
		return nil
	}
	return s.BackInStock.Record(ctx, tx, Event{VoucherID: v.ID, By: by})
}

// MarkRefundsRaised says that a voucher which has run out has no PAID orders left.
func (s *Service) MarkRefundsRaised(ctx context.Context, tx *outbox.Tx, v *Locked) error {
	return tx.Ent().Voucher.Update().Where(entvoucher.ID(v.ID)).SetRefundsRaised(true).Exec(ctx)
}
