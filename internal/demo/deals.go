package demo

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/voucher"
)

// offerVouchers makes a deal in every state. The sale that is open comes last, so that it is the newest.
func (b *builder) offerVouchers(ctx context.Context) error {
	now := time.Now()
	sale := func(stock int, begins, ends time.Duration) *voucher.NewSale {
		return &voucher.NewSale{Stock: stock, BeginsAt: now.Add(begins).Truncate(time.Hour), EndsAt: now.Add(ends).Truncate(time.Hour)}
	}
	first := b.places[0].id
	offers := []voucher.NewVoucher{{ShopID: first, Title: "50 to spend, for 45", Rules: new("Any day. No change given."), Price: 4500, FaceValue: 5000}}
	for i := 8; i < len(b.places); i += 7 {
		offers = append(offers, voucher.NewVoucher{
			ShopID: b.places[i].id, Title: []string{"Set menu for two", "100 元代金券"}[i%2], Subtitle: new("Weekdays and weekends"),
			Rules: new("One for each table."), Price: 6800 + 200*(i%9), FaceValue: 10000,
		})
	}
	offers = append(offers, []voucher.NewVoucher{
		{ShopID: first, Title: "Opening week special", Price: 900, FaceValue: 2400, Sale: sale(50, -30*day, -23*day)},
		{ShopID: first, Title: "Winter broth, all gone", Price: 1200, FaceValue: 3000, Sale: sale(0, -day, 3650*day)},
		{ShopID: b.places[30].id, Title: "A free first coffee", Rules: new("One for each person."), FaceValue: 2800},
		{ShopID: b.places[15].id, Title: "Feast for four at half price", Price: 19900, FaceValue: 40000, Sale: sale(20, 27*time.Hour, 30*day)},
		{ShopID: first, Title: "100 to spend, for 60", Rules: new("One for each person."), Price: 6000, FaceValue: 10000, Sale: sale(100, -time.Hour, 3650*day)},
	}...)
	for _, offer := range offers {
		row, err := b.Vouchers.Create(ctx, actor.Operator, offer)
		if err != nil {
			return err
		}
		if offer.Sale == nil && offer.Price > 0 {
			b.offers = append(b.offers, row)
		}
	}
	return nil
}

// trade gives the books a month of orders, of which the first shop has half.
func (b *builder) trade(ctx context.Context) error {
	const orders, over = 160, 30 * day
	endings := [][]order.Status{{order.Paid}, {order.Paid, order.RefundDue, order.Refunded}, {order.Expired}}
	rows := lo.Times(orders, func(i int) *ent.Order {
		offer, buyer := b.offers[b.random.IntN(2)*b.random.IntN(len(b.offers))], b.people[writers[i%len(writers)]]
		at := time.Now().Add(-3*time.Hour - time.Duration(b.random.Int64N(int64(over))))
		row := &ent.Order{ID: b.random.Int64(), BuyerID: buyer.UserID, VoucherID: offer.ID, Price: offer.Price, CreatedAt: at.UnixMicro(), PayBy: at.UnixMicro()}
		row.Edges.Voucher = offer
		statuses := []order.Status{order.Paid, order.Redeemed}
		if i%5 == 0 {
			statuses = endings[i/5%len(endings)]
		}
		for n, status := range statuses {
			row.Status = string(status)
			step := &ent.OrderStep{OrderID: row.ID, Status: row.Status, At: at.Add(time.Minute + time.Duration(n)*time.Hour).UnixMicro()}
			row.Edges.Steps = append(row.Edges.Steps, step)
		}
		return row
	})
	return b.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return b.Orders.Import(ctx, tx, rows) })
}
