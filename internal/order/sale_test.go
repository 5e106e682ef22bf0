package order_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
)

func seckill(buyer *testkit.Client, sale string) testkit.Answer {
	return buyer.Try("seckillVoucher(id:?)", "order{id status}", sale)
}

func win(t *testing.T, buyer *testkit.Client, sale string) (order string) {
	t.Helper()
	answer := seckill(buyer, sale)
	require.Empty(t, answer.Code(), answer.Body)
	order = answer.Payload().Get("order.id").Str
	testkit.Eventually(t, "the order is stored", func() bool { return statusOf(buyer, order) == "UNPAID" })
	return order
}

// rush has everyone buy at once, and counts the answers by code.
func rush(buyers []*testkit.Client, sale string) map[string]int {
	var mu sync.Mutex
	codes := map[string]int{}
	testkit.AtOnce(len(buyers), func(i int) {
		code := seckill(buyers[i], sale).Code()
		mu.Lock()
		defer mu.Unlock()
		codes[code]++
	})
	return codes
}

func stockOf(site *testkit.Site, sale string) int {
	return int(site.Guest().Get("voucher(id:?){seckill{stock}}", sale).Get("seckill.stock").Int())
}

func statusOf(viewer *testkit.Client, order string) string {
	return viewer.Get("order(id:?){status}", order).Get("status").Str
}

func liveOrders(site *testkit.Site) int {
	return site.Number(`SELECT count(*) FROM orders WHERE status IN ('UNPAID', 'PAID', 'REDEEMED')`)
}

func saleKey(site *testkit.Site, sale string) string {
	return site.Redis.Key(fmt.Sprintf("sale:{%d}", site.Row(ident.Voucher, sale)))
}

// enqueue leaves an entry in a sale's stream, as an instance that died a minute ago would have.
func enqueue(t *testing.T, site *testkit.Site, sale string, position int, fields ...any) {
	entry := fmt.Sprintf("%d-%d", time.Now().Add(-time.Minute).UnixMilli(), position)
	key := saleKey(site, sale) + ":queue"
	if position == 0 {
		require.NoError(t, site.Redis.Delete(t.Context(), key))
	}
	require.NoError(t, kv.Direct(site.Redis).XAdd(t.Context(), &redis.XAddArgs{Stream: key, ID: entry, Values: fields}).Err())
}

func fieldsOf(ticket order.Ticket) []any {
	return []any{"buyer", ticket.Buyer, "ticket", fmt.Sprintf("%d:%d", ticket.Key, ticket.At)}
}

func awaitEmptyQueue(t *testing.T, site *testkit.Site, sale string) {
	testkit.Eventually(t, "an empty stream", func() bool { return kv.Direct(site.Redis).XLen(t.Context(), saleKey(site, sale)+":queue").Val() == 0 })
}

func TestOneVoucherForFiftyBuyers(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale := site.Sale(1)
	assert.Equal(t, map[string]int{"": 1, "SOLD_OUT": 49}, rush(site.Users(50), sale))
	awaitEmptyQueue(t, site, sale)
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM orders`))
	assert.Zero(t, stockOf(site, sale))
}

func TestOneBuyerTriesAHundredTimes(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(100), site.User(1)
	answers := make([]testkit.Answer, 100)
	testkit.AtOnce(100, func(i int) { answers[i] = seckill(ann, sale) })
	codes := map[string]int{}
	for _, answer := range answers {
		codes[answer.Code()]++
		assert.Equal(t, answers[0].Payload().Get("order.id").Str, answer.Payload().Get("order.id").Str)
	}
	assert.Equal(t, map[string]int{"": 1, "ALREADY_ORDERED": 99}, codes)
	assert.Equal(t, 99, stockOf(site, sale))
}

func TestRefusalsHaveTheirCodesAndCostNoSQL(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	soldOut := admin.NewSale(shop, 1, -time.Hour, time.Hour)
	win(t, admin, soldOut)
	ended := admin.NewSale(shop, 5, -time.Hour, time.Hour)
	site.Exec(`UPDATE vouchers SET ends_at = $1 WHERE id = $2`, time.Now().Add(-time.Second), site.Row(ident.Voucher, ended))
	for code, sale := range map[string]string{
		"SALE_NOT_STARTED": admin.NewSale(shop, 5, 2*time.Hour, 3*time.Hour), "SALE_ENDED": ended, "SOLD_OUT": soldOut,
	} {
		assert.Equal(t, code, seckill(ann, sale).Code())
		assert.Empty(t, site.Measure(func() { assert.Equal(t, code, seckill(ann, sale).Code()) }).SQL)
	}
	assert.Equal(t, "NOT_FOUND", seckill(ann, site.IDs.Encode(ident.Voucher, 999)).Code())
	assert.Equal(t, 1, liveOrders(site))
}

func TestRedisIsEmptiedAgainAndAgainDuringASale(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, buyers := site.Sale(60), site.Users(150)
	confirmed := make([]string, len(buyers))
	testkit.InParallel(2*len(buyers), 30, func(i int) {
		if i%25 == 0 {
			site.FlushRedis()
		}
		if order := seckill(buyers[i%150], sale).Payload().Get("order"); order.Get("status").Str == "UNPAID" {
			confirmed[i%150] = order.Get("id").Str
		}
	})
	testkit.Eventually(t, "the sale sells out", func() bool { rush(buyers, sale); return stockOf(site, sale) == 0 })
	for i, order := range confirmed {
		if order != "" {
			assert.Equal(t, "UNPAID", statusOf(buyers[i], order))
		}
	}
	assert.Equal(t, 60, liveOrders(site))
	assert.Equal(t, 60, site.Number(`SELECT count(DISTINCT buyer_id) FROM orders WHERE status = 'UNPAID'`))
	testkit.Eventually(t, "a clean check", func() bool { return site.Differences(false) == "" })
}

func TestSQLHasTheLastWordWhateverRedisSays(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(2), site.User(1)
	order := win(t, ann, sale)
	direct, key := kv.Direct(site.Redis), saleKey(site, sale)

	require.NoError(t, direct.HDel(t.Context(), key, fmt.Sprint(ann.Row)).Err())
	again := seckill(ann, sale)
	assert.Equal(t, "ALREADY_ORDERED", again.Code())
	assert.Equal(t, order, again.Payload().Get("order.id").Str)

	buyers := site.Users(20)
	require.NoError(t, direct.HSet(t.Context(), key, "stock", 1000).Err())
	assert.Equal(t, map[string]int{"": 1, "SOLD_OUT": 19}, rush(buyers, sale))
	assert.Equal(t, 2, liveOrders(site))
}

func TestLeakedStockComesBackByItself(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, bob := site.Sale(2), site.User(2)
	win(t, site.User(1), sale)
	require.NoError(t, kv.Direct(site.Redis).HSet(t.Context(), saleKey(site, sale), "stock", 0).Err())
	testkit.Eventually(t, "the last voucher is sold", func() bool { return seckill(bob, sale).Code() == "" })
}

func TestASlowCommitIsPendingAndThenUnpaid(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(5), site.User(1)
	stranger := site.User(2)
	answered := make(chan testkit.Answer, 1)
	commit := site.Hold("INSERT INTO orders", func() { answered <- seckill(ann, sale) })
	pending := (<-answered).Payload().Get("order")
	require.Equal(t, "PENDING", pending.Get("status").Str)
	order := pending.Get("id").Str
	assert.Equal(t, "PENDING", statusOf(ann, order))
	assert.Empty(t, statusOf(stranger, order))
	updates := ann.Subscribe(testkit.WebSocket, "orderUpdated(id:?){status}", order)
	assert.Equal(t, "PENDING", updates.Next().Get("status").Str)
	commit.Release()
	assert.Equal(t, "UNPAID", updates.Next().Get("status").Str)
}

func TestWhatADeadInstanceLeftIsSettledPastBadEntries(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(5), site.User(1)
	win(t, site.User(2), sale)
	ticket := order.Ticket{Key: 77, Buyer: ann.Row, Voucher: site.Row(ident.Voucher, sale), At: time.Now().UnixMicro()}
	enqueue(t, site, sale, 0, "nonsense", "yes")
	enqueue(t, site, sale, 1, fieldsOf(order.Ticket{Key: 76, Buyer: 999_999, At: ticket.At})...)
	enqueue(t, site, sale, 2, fieldsOf(ticket)...)
	awaitEmptyQueue(t, site, sale)
	assert.Equal(t, "UNPAID", statusOf(ann, ticket.ID(site.IDs)))
	assert.Equal(t, 3, stockOf(site, sale))
}

func TestAnEntryReplayedAfterACancelChangesNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(5), site.User(1)
	id := win(t, ann, sale)
	ann.Must("cancelOrder(id:?)", "", id)
	enqueue(t, site, sale, 0, fieldsOf(order.ParseTicket(site.IDs, id))...)
	awaitEmptyQueue(t, site, sale)
	assert.Equal(t, "CANCELLED", statusOf(ann, id))
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM orders`))
	assert.Equal(t, 5, stockOf(site, sale))
}

func TestALostPendingOrderFailsAndIsNeverSettledLate(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(5), site.User(1)
	win(t, site.User(2), sale)
	ticket := order.Ticket{Key: 77, Buyer: ann.Row, Voucher: site.Row(ident.Voucher, sale), At: time.Now().UnixMicro()}
	assert.Equal(t, "PENDING", statusOf(ann, ticket.ID(site.IDs)))

	ticket.At = time.Now().Add(-2 * time.Minute).UnixMicro()
	order := ticket.ID(site.IDs)
	assert.Equal(t, "FAILED", statusOf(ann, order))
	enqueue(t, site, sale, 0, fieldsOf(ticket)...)
	awaitEmptyQueue(t, site, sale)
	assert.Equal(t, "FAILED", statusOf(ann, order))
	assert.Equal(t, 4, stockOf(site, sale))
	assert.Empty(t, statusOf(ann, strings.ToLower(order)), "an altered ID names no order")
}

func TestACancelAroundARebuildReturnsStockOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann, buyers := site.Sale(2), site.User(1), site.Users(10)
	order := win(t, ann, sale)
	// The rebuild waits for the cancel's lock, so it counts a return that the cancel then sends to Redis too.
	cancel := site.Hold(`UPDATE "vouchers"`, func() { ann.Must("cancelOrder(id:?)", "", order) }, "UPDATE `vouchers`")
	site.FlushRedis()
	var rebuilding sync.WaitGroup
	rebuilding.Go(func() { win(t, buyers[0], sale) })
	testkit.Eventually(t, "the rebuild begins", func() bool { return len(site.Keys("sale:*}")) > 0 })
	cancel.Release()
	rebuilding.Wait()
	assert.Equal(t, map[string]int{"": 1, "SOLD_OUT": 8}, rush(buyers[1:], sale))
	assert.Zero(t, site.Number(`SELECT count(*) FROM orders WHERE status = 'FAILED'`), "Redis admitted too many")
	assert.Empty(t, site.Differences(false))
}

func TestRestockReopensASale(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, buyers := site.Sale(1), site.Users(10)
	win(t, site.User(1), sale)
	require.Equal(t, map[string]int{"SOLD_OUT": 10}, rush(buyers, sale))
	assert.EqualValues(t, 3, site.Admin().Must("restockVoucher(id:?, amount:3)", "voucher{seckill{stock}}", sale).Get("voucher.seckill.stock").Int())
	assert.Equal(t, map[string]int{"": 3, "SOLD_OUT": 7}, rush(buyers, sale))
	assert.Equal(t, "INVALID amount", site.Admin().Try("restockVoucher(id:?, amount:-1)", "", sale).Refusal())
	assert.Empty(t, site.Differences(false))
}
