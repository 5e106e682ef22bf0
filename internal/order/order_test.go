package order_test

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func pay(admin *testkit.Client, order string) testkit.Answer {
	return admin.Try("confirmOrderPayment(id:?, reference:?)", "order{status}", order, "paid "+order)
}

func TestTheLifeOfAnOrder(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann, admin := site.Sale(2), site.User(1), site.Admin()
	sold := func() int64 { return admin.Get("voucher(id:?){shop{soldCount}}", sale).Get("shop.soldCount").Int() }
	order := ann.Win(sale)
	updates := ann.Subscribe(testkit.SSE, "orderUpdated(id:?){status}", order)
	assert.Equal(t, "WRONG_STATUS", admin.Try("redeemOrder(id:?)", "", order).Code())
	assert.Zero(t, sold())

	for range 2 { // a provider may call again
		require.Empty(t, pay(admin, order).Code())
	}
	assert.EqualValues(t, 1, sold())
	assert.Equal(t, "WRONG_STATUS", ann.Try("cancelOrder(id:?)", "", order).Code())

	var redeemed atomic.Int32
	testkit.AtOnce(20, func(int) {
		if admin.Try("redeemOrder(id:?)", "", order).Code() == "" {
			redeemed.Add(1)
		}
	})
	assert.EqualValues(t, 1, redeemed.Load())
	assert.Equal(t, "WRONG_STATUS", admin.Try("refundOrder(id:?)", "", order).Code())
	for _, status := range []string{"UNPAID", "PAID", "REDEEMED"} {
		assert.Equal(t, status, updates.Next().Get("status").Str)
	}
	times := ann.Get("order(id:?){createdAt paidAt redeemedAt}", order)
	assert.WithinRange(t, times.Get("paidAt").Time(), times.Get("createdAt").Time(), times.Get("redeemedAt").Time())

	refunded := site.User(2).Win(sale)
	require.Empty(t, pay(admin, refunded).Code())
	admin.Must("refundOrder(id:?)", "", refunded)
	assert.Equal(t, "REFUNDED", admin.StatusOf(refunded))
	assert.Equal(t, 1, site.StockOf(sale))
	assert.EqualValues(t, 1, sold())
	assert.Empty(t, site.Differences(false))
}

func TestAnUnpaidOrderExpiresAndALatePaymentIsRefundDue(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) { s.OrderTTL = 200 * time.Millisecond })
	sale, ann, admin := site.Sale(1), site.User(1), site.Admin()
	order := ann.Seckill(sale).Payload().Get("order.id").Str
	testkit.Eventually(t, "expiry", func() bool { return ann.StatusOf(order) == "EXPIRED" && site.StockOf(sale) == 1 })

	assert.Equal(t, "REFUND_DUE", pay(admin, order).Payload().Get("order.status").Str)
	admin.Must("refundOrder(id:?)", "", order)
	assert.Equal(t, 1, site.StockOf(sale))
	testkit.Eventually(t, "the buyer may try again", func() bool { return ann.Seckill(sale).Code() == "" })
}

func TestPayCancelAndExpiryHaveOneWinner(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, admin, buyers := site.Sale(40), site.Admin(), site.Users(40)
	orders := make([]string, len(buyers))
	for i, buyer := range buyers {
		orders[i] = buyer.Win(sale)
	}
	site.Exec(`UPDATE orders SET pay_by = $1 + (buyer_id % 20) * 15000`, time.Now().UnixMicro())
	cancelled := make([]bool, len(orders))
	testkit.AtOnce(2*len(orders), func(i int) {
		if n := i / 2; i%2 == 0 {
			assert.Empty(t, pay(admin, orders[n]).Code())
		} else {
			cancelled[n] = buyers[n].Try("cancelOrder(id:?)", "", orders[n]).Code() == ""
		}
	})
	for i, order := range orders {
		assert.Contains(t, []string{"UNPAID PAID", "UNPAID CANCELLED REFUND_DUE", "UNPAID EXPIRED REFUND_DUE"}, stepsOf(admin, order))
		assert.False(t, cancelled[i] && admin.StatusOf(order) == "PAID")
	}
	assert.Equal(t, 40-site.LiveOrders(), site.StockOf(sale))
	assert.Empty(t, site.Differences(false))
}

func TestOrdinaryVouchersAndIdempotencyKeys(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	ordinary := admin.Must(`createVoucher(input:{shopId:?, title:"Lunch", price:800, faceValue:1000})`, "voucher{id}", shop).Get("voucher.id").Str
	sale := admin.NewSale(shop, 5, -time.Minute, time.Hour)
	assert.ElementsMatch(t, []string{ordinary, sale}, ann.IDs("shop(id:?){vouchers(PAGE) EDGES}", "vouchers", 1, shop))
	assert.Equal(t, "INVALID", ann.Try("buyVoucher(id:?)", "", sale).Code())
	assert.Equal(t, "INVALID", ann.Seckill(ordinary).Code())

	buy := func(key any) string {
		return ann.Must("buyVoucher(id:?, idempotencyKey:?)", "order{id}", ordinary, key).Get("order.id").Str
	}
	testkit.AtOnce(20, func(int) { buy("cart-1") })
	first, second := buy("cart-1"), buy(nil)
	ann.Must("cancelOrder(id:?)", "", first)
	assert.Equal(t, []string{second, first}, ann.IDs("viewer{orders(PAGE) EDGES}", "orders", 1))
	assert.Equal(t, []string{first}, ann.IDs("viewer{orders(status:CANCELLED, PAGE) EDGES}", "orders", 1))
	assert.EqualValues(t, 800, ann.Get("order(id:?){price}", second).Get("price").Int())
}

func TestAnOrderIsInvisibleToOthersByEveryPath(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	order := ann.Win(site.Sale(1))
	assert.Equal(t, order, ann.Get("node(id:?){id}", order).Get("id").Str)
	for _, outsider := range []*testkit.Client{bob, site.Guest()} {
		assert.Nil(t, outsider.Do("{order(id:?){id}}", order).Payload().Value())
		assert.Nil(t, outsider.Do("{node(id:?){id}}", order).Payload().Value())
		for _, transport := range testkit.Transports {
			assert.NotEmpty(t, outsider.Subscribe(transport, "orderUpdated(id:?){id}", order).End())
		}
	}
	refused := bob.Try("cancelOrder(id:?)", "order{id}", order)
	assert.Equal(t, "NOT_FOUND", refused.Code())
	assert.Nil(t, refused.Payload().Get("order").Value())
	assert.Empty(t, bob.IDs("viewer{orders(PAGE) EDGES}", "orders", 5))
}
