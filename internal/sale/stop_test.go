package sale_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/testkit"
)

func TestASaleStopsAtOnceMidRush(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, buyers := site.Shop(), site.Admin(), site.Users(40)
	for name, stop := range map[string]func(sale string, stopped bool){
		"off sale": func(sale string, stopped bool) {
			admin.Must("updateVoucher(id:?, input:{onSale:?})", "", sale, !stopped)
		},
		"closed": func(_ string, stopped bool) { admin.Must("updateShop(id:?, input:{closed:?})", "", shop, stopped) },
	} {
		sale := admin.NewSale(shop, 100, -time.Minute, time.Hour)
		var atTheStop int
		testkit.InParallel(len(buyers), 8, func(i int) {
			if i == len(buyers)/2 {
				stop(sale, true)
				atTheStop = site.LiveOrders()
			}
			assert.Contains(t, []string{"", "SALE_ENDED"}, buyers[i].Seckill(sale).Code(), name)
		})
		awaitEmptyQueue(t, site, sale)
		assert.Equal(t, atTheStop, site.LiveOrders(), name)
		assert.Equal(t, "SALE_ENDED", admin.Seckill(sale).Code(), name)
		stop(sale, false)
		admin.Win(sale)
	}
	assert.Zero(t, site.DB.Deadlocks())
	assert.Empty(t, site.Differences(false))
}

func TestSQLStopsASaleThatRedisStillHoldsOpen(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	for _, stop := range []string{
		`UPDATE vouchers SET withdrawn = true`, `UPDATE vouchers SET valid_until = now()`, `UPDATE shops SET closed = true`,
	} {
		sale, ordinary := admin.NewSale(shop, 5, -time.Minute, time.Hour), admin.NewVoucher(shop, 800, "")
		placed := admin.Win(sale)
		site.Exec(stop)
		assert.Equal(t, "SALE_ENDED", ann.Seckill(sale).Code(), stop)
		assert.Equal(t, "SALE_ENDED", ann.Try("buyVoucher(id:?)", "", ordinary).Code(), stop)
		assert.Equal(t, "UNPAID", admin.StatusOf(placed), stop)
	}
	assert.Empty(t, ann.IDs("viewer{orders(PAGE) EDGES}", "orders", 5))
}

func TestAClosingIsAnsweredOnlyAfterTheOrdersUnderWay(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t)
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	offer := admin.NewVoucher(shop, 800, "")
	buying := site.Hold("INSERT INTO orders", func() { ann.Buy(offer) })
	atTheAnswer := make(chan int, 1)
	go func() {
		admin.Try("updateShop(id:?, input:{closed:true})", "", shop)
		atTheAnswer <- site.LiveOrders()
	}()
	testkit.Eventually(t, "the closing waits or is answered", func() bool {
		const waiting = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`
		return len(atTheAnswer) > 0 || site.Number(waiting) > 0
	})
	buying.Release()
	assert.Equal(t, 1, <-atTheAnswer)
}

func TestALockedVoucherHoldsUpNoOtherSale(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t)
	site := testkit.Start(t, testkit.OneInstance)
	shop, admin, ann, bob := site.Shop(), site.Admin(), site.User(1), site.User(2)
	stuck, other := admin.NewSale(shop, 5, -time.Minute, time.Hour), admin.NewSale(shop, 5, -time.Minute, time.Hour)
	unpaid := admin.Win(stuck)
	admin.Win(other)

	locker, err := site.DB.Pool().BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = locker.ExecContext(t.Context(), `SELECT 1 FROM vouchers WHERE id = $1 FOR UPDATE`, site.Row(ident.Voucher, stuck))
	require.NoError(t, err)
	var payments sync.WaitGroup
	payments.Go(func() {
		testkit.AtOnce(40, func(int) { admin.Try(`confirmOrderPayment(id:?, reference:"bank")`, "order{status}", unpaid) })
	}) // More than the pool has connections.
	pending := ann.Seckill(stuck).Payload().Get("order")
	assert.Equal(t, "PENDING", pending.Get("status").Str)
	assert.Equal(t, "UNPAID", bob.Seckill(other).Payload().Get("order.status").Str)

	require.NoError(t, locker.Rollback())
	payments.Wait()
	testkit.Eventually(t, "the waiting order", func() bool { return ann.StatusOf(pending.Get("id").Str) == "UNPAID" })
}

func TestAFailedSettlementIsLoggedAndTriedAgain(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(5), site.User(1)
	site.User(2).Win(sale)
	site.Exec(`CREATE UNIQUE INDEX in_the_way ON orders (price)`)
	pending := ann.Seckill(sale).Payload().Get("order")
	assert.Equal(t, "PENDING", pending.Get("status").Str)
	assert.Regexp(t, `flash-sale orders could not be stored.*storing orders`, site.Log.String())
	site.Exec(`DROP INDEX in_the_way`)
	testkit.Eventually(t, "the order", func() bool { return ann.StatusOf(pending.Get("id").Str) == "UNPAID" })
}

func TestClosingAnAccountSettlesItsOrders(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann, bob := site.Shop(), site.Admin(), site.User(1), site.User(2)
	sale, offer := admin.NewSale(shop, 2, -time.Minute, time.Hour), admin.NewVoucher(shop, 800, "")
	unpaid, paid := ann.Win(sale), admin.Pay(ann.Buy(offer))
	closeAccount := func() error {
		return site.Writer.Tx(t.Context(), func(ctx context.Context, tx *outbox.Tx) error {
			return testkit.FeaturesOf(site).Orders.Hooks().People[0].Close(ctx, tx, ann.Row)
		})
	}
	for _, step := range []string{"requestRefund(id:?)", "refundOrder(id:?)"} {
		require.ErrorContains(t, closeAccount(), "PAID or REFUND_DUE")
		assert.Equal(t, "UNPAID", ann.StatusOf(unpaid))
		admin.Must(step, "", paid)
	}
	require.NoError(t, closeAccount())
	assert.Equal(t, "CANCELLED", ann.StatusOf(unpaid))
	assert.Equal(t, 2, site.StockOf(sale))

	// An order and a ticket that slipped in during the deletion.
	slipped := ann.Buy(offer)
	site.Exec(`UPDATE users SET deleted_at = now() WHERE id = $1`, ann.Row)
	assert.Equal(t, "REFUND_DUE", admin.Try(`confirmOrderPayment(id:?, reference:"bank")`, "order{status}", slipped).Payload().Get("order.status").Str)
	tickets := lo.Map([]*testkit.Client{ann, bob}, func(buyer *testkit.Client, i int) order.Ticket {
		ticket := order.Ticket{Key: int64(70 + i), Buyer: buyer.Row, Voucher: site.Row(ident.Voucher, sale), At: time.Now().UnixMicro()}
		enqueue(t, site, sale, i, fieldsOf(ticket)...)
		return ticket
	})
	awaitEmptyQueue(t, site, sale)
	assert.Equal(t, "FAILED", admin.StatusOf(tickets[0].ID(site.IDs)))
	assert.Equal(t, "UNPAID", admin.StatusOf(tickets[1].ID(site.IDs)))
}

func TestASuspendedBuyerKeepsTheirOrdersButBuysNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin := site.Shop(), site.Admin()
	ann, offer := site.Hire(1, "MANAGER", shop), admin.NewVoucher(shop, 800, "")
	ticket := func(id string) order.Ticket { return order.ParseTicket(site.IDs, id) }
	unpaid, paid := ticket(ann.Buy(offer)), ticket(admin.Pay(ann.Buy(offer)))
	ctx, by := t.Context(), actor.Actor{UserID: ann.Row, SuspendedUntil: time.Now().Add(time.Hour)}
	failure := func(_ *ent.Order, err error) error { return err }

	require.ErrorContains(t, failure(testkit.FeaturesOf(site).Orders.Buy(ctx, by, paid.Voucher, nil)), "suspended")
	require.ErrorContains(t, failure(testkit.FeaturesOf(site).Sales.Seckill(ctx, by, paid.Voucher)), "suspended")
	require.ErrorContains(t, failure(testkit.FeaturesOf(site).Orders.Redeem(ctx, by, paid, nil)), "suspended")
	require.NoError(t, failure(testkit.FeaturesOf(site).Orders.Cancel(ctx, by, unpaid)))
	require.NoError(t, failure(testkit.FeaturesOf(site).Orders.RequestRefund(ctx, by, paid)))
}
