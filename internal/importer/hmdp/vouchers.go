package hmdp

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	entvoucher "github.com/tandian/tandian/ent/voucher"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/voucher"
)

const (
	flashSaleType = 1
	// onSale is a voucher's first status; the others are taken down and expired.
	onSale = 1
)

var orderStatuses = map[int64]order.Status{
	1: order.Unpaid, 2: order.Paid, 3: order.Redeemed, 4: order.Cancelled, 5: order.RefundDue, 6: order.Refunded,
}

func (r *run) importVouchers(ctx context.Context) (err error) {
	sales := r.byParent("tb_seckill_voucher", "voucher_id", "tb_voucher")
	r.vouchers, err = table[*ent.VoucherCreate]{
		from: "tb_voucher", as: "vouchers",
		convert: func(tx *outbox.Tx, rec *record) *ent.VoucherCreate {
			row := tx.Ent().Voucher.Create().SetSourceKey(rec.sourceKey()).SetShopID(rec.reference("shop_id", r.shops)).
				SetTitle(rec.require("title")).SetNillableSubtitle(optional(rec.text("sub_title"))).
				SetNillableRules(optional(strings.ReplaceAll(rec.text("rules"), `\n`, "\n"))).
				SetPrice(rec.amount("pay_value")).SetFaceValue(rec.amount("actual_value")).SetWithdrawn(rec.number("status") > onSale)
			if terms, isSale := sales[rec.id]; isSale {
				sale := &record{Row: terms, run: r, table: "tb_seckill_voucher", id: rec.id}
				stock, begins, ends := sale.amount("stock"), sale.instant("begin_time"), sale.instant("end_time")
				rec.fail(sale.problem)
				if begins == nil || ends == nil {
					rec.refuse("its sale has no begin_time or no end_time")
				}
				row.SetIssued(stock).SetStock(stock).SetNillableBeginsAt(begins).SetNillableEndsAt(ends)
			} else if rec.number("type") == flashSaleType {
				rec.remark("it is a flash sale with no row in tb_seckill_voucher, so it is kept but not on sale")
				row.SetWithdrawn(true)
			}
			return row
		},
		save: func(ctx context.Context, tx *outbox.Tx, rows []*ent.VoucherCreate) (int, error) {
			return len(rows), tx.Ent().Voucher.CreateBulk(rows...).Exec(ctx)
		},
	}.loadKeyed(ctx, r, func() selector {
		return r.DB.Ent().Voucher.Query().Where(entvoucher.SourceKeyHasPrefix(sourcePrefix)).
			Select(entvoucher.FieldID, entvoucher.FieldSourceKey)
	})
	return err
}

// importOrders keeps hmdp's order IDs as keys. hmdp records only the stock that is left, so
// each live order raises its sale's issued count by one.
func (r *run) importOrders(ctx context.Context) error {
	vouchers, err := r.DB.Ent().Voucher.Query().All(ctx)
	if err != nil {
		return err
	}
	orders, err := r.DB.Ent().Order.Query().All(ctx)
	if err != nil {
		return err
	}
	terms := lo.KeyBy(vouchers, func(row *ent.Voucher) int64 { return row.ID })
	present, holders := map[int64]bool{}, map[[2]int64]bool{}
	remember := func(o *ent.Order) {
		present[o.ID] = true
		if holdsStock(o) {
			holders[[2]int64{o.VoucherID, o.BuyerID}] = true
		}
	}
	for _, placed := range orders {
		remember(placed)
	}
	return table[*ent.Order]{
		from: "tb_voucher_order", as: "orders",
		convert: func(_ *outbox.Tx, rec *record) *ent.Order {
			if present[rec.id] {
				rec.fail(errPresent)
			}
			placed := r.convertOrder(rec, terms)
			if holdsStock(placed) && holders[[2]int64{placed.VoucherID, placed.BuyerID}] {
				rec.refuse("its buyer already has a live order in this sale")
			}
			if rec.problem == nil {
				remember(placed)
			}
			return placed
		},
		save: func(ctx context.Context, tx *outbox.Tx, rows []*ent.Order) (int, error) {
			return len(rows), r.saveOrders(ctx, tx, rows)
		},
	}.load(ctx, r)
}

func holdsStock(o *ent.Order) bool { return o.Flash && order.Status(o.Status).IsLive() }

func (r *run) convertOrder(rec *record, terms map[int64]*ent.Voucher) *ent.Order {
	rec.require("id")
	status, created := orderStatuses[cmp.Or(rec.number("status"), 1)], rec.created()
	if status == "" {
		rec.refuse("status %s is not one of 1 to 6", rec.Text("status"))
	}
	placed := &ent.Order{
		ID: rec.id, BuyerID: rec.reference("user_id", r.users), VoucherID: rec.reference("voucher_id", r.vouchers), Status: string(status),
		CreatedAt: created.UnixMicro(), PayBy: created.Add(r.OrderTTL).UnixMicro(),
	}
	if bought := terms[placed.VoucherID]; bought != nil {
		placed.Price, placed.Flash, placed.Edges.Voucher = bought.Price, voucher.IsFlash(bought), bought
	}
	addStep := func(status order.Status, at *time.Time, by int64) {
		step := &ent.OrderStep{OrderID: placed.ID, Status: string(status), UserID: by}
		if at != nil {
			step.At = at.UnixMicro()
		}
		placed.Edges.Steps = append(placed.Edges.Steps, step)
	}
	if status.WasPaid() {
		addStep(order.Paid, rec.instant("pay_time"), lo.Ternary(status == order.Paid && placed.Price == 0, placed.BuyerID, 0))
	}
	if status != order.Unpaid && status != order.Paid {
		addStep(status, lo.Ternary(status == order.Redeemed, rec.instant("use_time"), nil), 0)
	}
	return placed
}

func (r *run) saveOrders(ctx context.Context, tx *outbox.Tx, rows []*ent.Order) error {
	for id, orders := range lo.GroupBy(rows, func(o *ent.Order) int64 { return o.VoucherID }) {
		if err := tx.Ent().Voucher.UpdateOneID(id).SetOrdered(true).AddIssued(lo.CountBy(orders, holdsStock)).Exec(ctx); err != nil {
			return err
		}
	}
	return r.Orders.Import(ctx, tx, rows)
}
