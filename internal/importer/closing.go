package importer

import (
	"context"
	"fmt"

	entorder "github.com/tandian/tandian/ent/order"
	entstaff "github.com/tandian/tandian/ent/staffmember"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/order"
)

// closesOrReopens reports whether the row and its stored shop disagree on whether it has closed.
func (e entry) closesOrReopens() bool {
	return e.stored != nil && e.record.Closed.Set && e.record.Closed.OrZero() != e.stored.Closed
}

// isInUse reports whether a shop has staff or paid orders. Such a shop is likelier to be open than a file to be right.
func (r *run) isInUse(ctx context.Context, shopID int64) (bool, error) {
	hasStaff, err := r.db.Ent().StaffMember.Query().Where(entstaff.ShopID(shopID)).Exist(ctx)
	if err != nil {
		return false, fmt.Errorf("looking for a shop's staff: %w", err)
	}
	hasOrders, err := r.db.Ent().Order.Query().
		Where(entorder.Status(string(order.Paid)), entorder.HasVoucherWith(entvoucher.ShopID(shopID))).Exist(ctx)
	if err != nil {
		return false, fmt.Errorf("looking for a shop's paid orders: %w", err)
	}
	return hasStaff || hasOrders, nil
}
