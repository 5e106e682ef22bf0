package notification_test

import (
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/voucher"
)

func TestABuyerIsToldOfStepsThatOthersTook(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, buyer := site.Admin(), site.User(1)
	offer := admin.NewVoucher(site.Shop(), 800, "")
	buyer.Must("cancelOrder(id:?)", "", buyer.Buy(offer))
	order := admin.Pay(buyer.Buy(offer))
	admin.Pay(order)
	buyer.Must("requestRefund(id:?)", "", order)
	edges := inbox(t, site, buyer)
	require.Equal(t, []string{"ORDER_CHANGED PAID"}, summary(edges))
	assert.Equal(t, order, edges[0].Get("node.order.id").Str)
	assert.Equal(t, offer, edges[0].Get("node.voucher.id").Str)
	assert.Empty(t, actorsOf(edges[0]))

	stream := buyer.Subscribe(testkit.WebSocket, "notificationReceived{node{orderStatus}}")
	buyer.Buy(offer)
	site.Exec(`UPDATE orders SET pay_by = 1 WHERE status = 'UNPAID'`)
	assert.Equal(t, "EXPIRED", stream.Next().Get("node.orderStatus").Str)
}

func TestWatchersAreToldOfAnOpeningAndOfStock(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop, people := site.Admin(), site.Shop(), site.Users(3)
	watcher, buyer, quitter := people[0], people[1], people[2]
	sale := admin.NewSale(shop, 1, 3*time.Second, time.Hour)
	stream := watcher.Subscribe(testkit.WebSocket, "notificationReceived{node{kind voucher{id isWatched}}}")
	for _, person := range []*testkit.Client{watcher, watcher, quitter} {
		assert.True(t, person.Must("watchSale(id:?)", "voucher{isWatched}", sale).Get("voucher.isWatched").Bool())
	}
	assert.False(t, quitter.Must("unwatchSale(id:?)", "voucher{isWatched}", sale).Get("voucher.isWatched").Bool())
	assert.False(t, site.Guest().Get("voucher(id:?){isWatched}", sale).Get("isWatched").Bool())
	assert.JSONEq(t, `{"kind":"SALE_OPENED","voucher":{"id":"`+sale+`","isWatched":true}}`, stream.Next().Get("node").Raw)

	buyer.Must("watchSale(id:?)", "", sale)
	buyer.Must("cancelOrder(id:?)", "", buyer.Win(sale))
	assert.Equal(t, "BACK_IN_STOCK", stream.Next().Get("node.kind").Str)
	assert.Empty(t, inbox(t, site, buyer), "one's own act")

	// While it is unread, more stock moves the same notification.
	quitter.Win(sale)
	restocked := time.Now()
	admin.Must("restockVoucher(id:?, amount:1)", "", sale)
	assert.Equal(t, "BACK_IN_STOCK", stream.Next().Get("node.kind").Str)
	watcher.Must("markNotificationsRead", "")
	record(t, site, testkit.FeaturesOf(site).Vouchers.BackInStock, restocked, voucher.Event{VoucherID: site.Row(ident.Voucher, sale)})
	assert.Equal(t, []string{"BACK_IN_STOCK read", "SALE_OPENED read"}, summary(inbox(t, site, watcher)))
	assert.Equal(t, []string{"BACK_IN_STOCK"}, summary(inbox(t, site, buyer)))
	assert.Empty(t, inbox(t, site, quitter))

	assert.Equal(t, "INVALID id", watcher.Try("watchSale(id:?)", "", admin.NewVoucher(shop, 1, "")).Refusal())
	assert.Equal(t, "NOT_FOUND id", watcher.Try(`watchSale(id:"nonsense")`, "").Refusal())
	admin.Must("suspendUser(id:?, until:?)", "", quitter.ID, time.Now().Add(time.Hour))
	assert.Equal(t, "SUSPENDED", quitter.Try("watchSale(id:?)", "", sale).Code())

	site.Restart() // Every job makes a pass at the start.
	assert.Equal(t, 2, site.Number(`SELECT count(*) FROM sale_watches`))
	site.Exec(`UPDATE vouchers SET ends_at = begins_at`)
	site.FlushRedis()
	assert.Equal(t, "SALE_ENDED id", watcher.Try("watchSale(id:?)", "", sale).Refusal())
	site.Restart()
	testkit.Eventually(t, "the pruning", func() bool {
		return site.Number(`SELECT (SELECT count(*) FROM sale_watches) + (SELECT count(*) FROM awaited_sales)`) == 0
	})
}

func TestWatchersAreToldInBatches(t *testing.T) {
	t.Parallel()
	t.Run("a few", func(t *testing.T) { tellWatchers(t, 2001) })
	t.Run("many", func(t *testing.T) {
		testkit.NeedTime(t)
		testkit.NeedRealStores(t)
		tellWatchers(t, testkit.Size(10_000, 100_000))
	})
}

func tellWatchers(t *testing.T, count int) {
	site := testkit.Start(t)
	sale := site.Sale(1)
	site.Exec(`INSERT INTO sale_watches (voucher_id, user_id, watched_at) SELECT $1, u, 0 FROM unnest($2::bigint[]) AS w(u)`,
		site.Row(ident.Voucher, sale), site.LoadUsers(1000, count))
	site.User(1).Win(sale)
	began := time.Now()
	site.Admin().Must("restockVoucher(id:?, amount:1)", "", sale)
	site.AwaitEvents()
	t.Logf("%d watchers were told in %v", count, time.Since(began))
	assert.Equal(t, count, site.Number(`SELECT count(DISTINCT user_id) FROM notifications`))
	assert.Equal(t, count, site.Number(`SELECT count(*) FROM notifications`))
}

func TestASaleThatKeepsComingBackDelaysNoOpening(t *testing.T) {
	t.Parallel()
	const crowd = 5000
	site := testkit.Start(t)
	admin, shop, pest, watcher := site.Admin(), site.Shop(), site.User(1), site.User(2)
	flapping := admin.NewSale(shop, 1, -time.Minute, time.Hour)
	site.Exec(`INSERT INTO sale_watches (voucher_id, user_id, watched_at) SELECT $1, u, 0 FROM unnest($2::bigint[]) AS w(u)`,
		site.Row(ident.Voucher, flapping), site.LoadUsers(1000, crowd))
	stream := watcher.Subscribe(testkit.WebSocket, "notificationReceived{node{kind}}")

	const returns = 140
	cost := site.MeasureWithJobs(func() {
		for range returns {
			pest.Must("cancelOrder(id:?)", "", pest.Win(flapping))
		}
		watcher.Must("watchSale(id:?)", "", admin.NewSale(shop, 1, 2*time.Second, time.Hour))
		assert.Equal(t, "SALE_OPENED", stream.Next().Get("node.kind").Str)
		site.AwaitEvents()
	})
	assert.Less(t, cost.Matching("FROM sale_watches"), returns, "news that has been overtaken is dropped")
	assert.Equal(t, crowd, site.Number(`SELECT count(*) FROM notifications WHERE kind = 'BACK_IN_STOCK'`))
}

func TestTheBadgeStopsAtAThousand(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann, bob := site.User(1), site.User(2)
	bob.Follow(ann)
	site.AwaitEvents()
	site.Exec(`UPDATE users SET suspended_until = $1 WHERE id = ANY($2)`, time.Now().Add(time.Hour), site.LoadUsers(1000, testkit.Size(1000, 10_000)))
	site.Exec(`INSERT INTO notifications (user_id, kind, cause, happened_at, actor_count)
		SELECT $1, 'FOLLOWED', 'follows ' || n, n, 1 FROM unnest($2::bigint[]) AS u(n)`, ann.Row, lo.RangeFrom(int64(1), testkit.Size(5000, 50_000)))
	site.Exec(`INSERT INTO notification_actors (notification_id, actor_id, user_id, cause)
		SELECT id, $1, user_id, cause FROM notifications WHERE cause <> 'follows 0'`, bob.Row)
	for range 20 { // PostgreSQL changes to a general plan at a statement's sixth use.
		assert.EqualValues(t, 1000, ann.Get("viewer{unreadNotificationCount}").Get("unreadNotificationCount").Int())
	}
}
