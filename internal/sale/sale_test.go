package sale_test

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
	assert.Equal(t, map[string]int{"": 1, "SOLD_OUT": 49}, testkit.Rush(site.Users(50), sale))
	awaitEmptyQueue(t, site, sale)
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM orders`))
	assert.Zero(t, site.StockOf(sale))
}

func TestOneBuyerTriesAHundredTimes(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(100), site.User(1)
	answers := make([]testkit.Answer, 100)
	testkit.AtOnce(100, func(i int) { answers[i] = ann.Seckill(sale) })
	codes := map[string]int{}
	for _, answer := range answers {
		codes[answer.Code()]++
		assert.Equal(t, answers[0].Payload().Get("order.id").Str, answer.Payload().Get("order.id").Str)
	}
	assert.Equal(t, map[string]int{"": 1, "ALREADY_ORDERED": 99}, codes)
	assert.Equal(t, 99, site.StockOf(sale))
}

func TestRefusalsHaveTheirCodesAndCostNoSQL(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	soldOut := admin.NewSale(shop, 1, -time.Hour, time.Hour)
	admin.Win(soldOut)
	ended := admin.NewSale(shop, 5, -time.Hour, time.Hour)
	site.Exec(`UPDATE vouchers SET ends_at = $1 WHERE id = $2`, time.Now().Add(-time.Second), site.Row(ident.Voucher, ended))
	for code, sale := range map[string]string{
		"SALE_NOT_STARTED": admin.NewSale(shop, 5, 2*time.Hour, 3*time.Hour), "SALE_ENDED": ended, "SOLD_OUT": soldOut,
	} {
		assert.Equal(t, code, ann.Seckill(sale).Code())
		assert.Empty(t, site.Measure(func() { assert.Equal(t, code, ann.Seckill(sale).Code()) }).SQL)
	}
	assert.Equal(t, "NOT_FOUND", ann.Seckill(site.IDs.Encode(ident.Voucher, 999)).Code())
	assert.Equal(t, 1, site.LiveOrders())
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
		if order := buyers[i%150].Seckill(sale).Payload().Get("order"); order.Get("status").Str == "UNPAID" {
			confirmed[i%150] = order.Get("id").Str
		}
	})
	testkit.Eventually(t, "the sale sells out", func() bool { testkit.Rush(buyers, sale); return site.StockOf(sale) == 0 })
	for i, order := range confirmed {
		if order != "" {
			assert.Equal(t, "UNPAID", buyers[i].StatusOf(order))
		}
	}
	assert.Equal(t, 60, site.LiveOrders())
	assert.Equal(t, 60, site.Number(`SELECT count(DISTINCT buyer_id) FROM orders WHERE status = 'UNPAID'`))
	testkit.Eventually(t, "a clean check", func() bool { return site.Differences(false) == "" })
}

func TestSQLHasTheLastWordWhateverRedisSays(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(2), site.User(1)
	order := ann.Win(sale)
	direct, key := kv.Direct(site.Redis), saleKey(site, sale)

	require.NoError(t, direct.HDel(t.Context(), key, fmt.Sprint(ann.Row)).Err())
	again := ann.Seckill(sale)
	assert.Equal(t, "ALREADY_ORDERED", again.Code())
	assert.Equal(t, order, again.Payload().Get("order.id").Str)

	buyers := site.Users(20)
	require.NoError(t, direct.HSet(t.Context(), key, "stock", 1000).Err())
	assert.Equal(t, map[string]int{"": 1, "SOLD_OUT": 19}, testkit.Rush(buyers, sale))
	assert.Equal(t, 2, site.LiveOrders())
}

func TestLeakedStockComesBackByItself(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, bob := site.Sale(2), site.User(2)
	site.User(1).Win(sale)
	require.NoError(t, kv.Direct(site.Redis).HSet(t.Context(), saleKey(site, sale), "stock", 0).Err())
	testkit.Eventually(t, "the last voucher is sold", func() bool { return bob.Seckill(sale).Code() == "" })
}

func TestASlowCommitIsPendingAndThenUnpaid(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(5), site.User(1)
	stranger := site.User(2)
	answered := make(chan testkit.Answer, 1)
	commit := site.Hold("INSERT INTO orders", func() { answered <- ann.Seckill(sale) })
	pending := (<-answered).Payload().Get("order")
	require.Equal(t, "PENDING", pending.Get("status").Str)
	order := pending.Get("id").Str
	assert.Equal(t, "PENDING", ann.StatusOf(order))
	assert.Empty(t, stranger.StatusOf(order))
	updates := ann.Subscribe(testkit.WebSocket, "orderUpdated(id:?){status}", order)
	assert.Equal(t, "PENDING", updates.Next().Get("status").Str)
	commit.Release()
	assert.Equal(t, "UNPAID", updates.Next().Get("status").Str)
}

func TestWhatADeadInstanceLeftIsSettledPastBadEntries(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(5), site.User(1)
	site.User(2).Win(sale)
	ticket := order.Ticket{Key: 77, Buyer: ann.Row, Voucher: site.Row(ident.Voucher, sale), At: time.Now().UnixMicro()}
	enqueue(t, site, sale, 0, "nonsense", "yes")
	enqueue(t, site, sale, 1, fieldsOf(order.Ticket{Key: 76, Buyer: 999_999, At: ticket.At})...)
	enqueue(t, site, sale, 2, fieldsOf(ticket)...)
	awaitEmptyQueue(t, site, sale)
	assert.Equal(t, "UNPAID", ann.StatusOf(ticket.ID(site.IDs)))
	assert.Equal(t, 3, site.StockOf(sale))
}

func TestAnEntryReplayedAfterACancelChangesNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(5), site.User(1)
	id := ann.Win(sale)
	ann.Must("cancelOrder(id:?)", "", id)
	enqueue(t, site, sale, 0, fieldsOf(order.ParseTicket(site.IDs, id))...)
	awaitEmptyQueue(t, site, sale)
	assert.Equal(t, "CANCELLED", ann.StatusOf(id))
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM orders`))
	assert.Equal(t, 5, site.StockOf(sale))
}

func TestALostPendingOrderFailsAndIsNeverSettledLate(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann := site.Sale(5), site.User(1)
	site.User(2).Win(sale)
	ticket := order.Ticket{Key: 77, Buyer: ann.Row, Voucher: site.Row(ident.Voucher, sale), At: time.Now().UnixMicro()}
	assert.Equal(t, "PENDING", ann.StatusOf(ticket.ID(site.IDs)))

	ticket.At = time.Now().Add(-2 * time.Minute).UnixMicro()
	order := ticket.ID(site.IDs)
	assert.Equal(t, "FAILED", ann.StatusOf(order))
	enqueue(t, site, sale, 0, fieldsOf(ticket)...)
	awaitEmptyQueue(t, site, sale)
	assert.Equal(t, "FAILED", ann.StatusOf(order))
	assert.Equal(t, 4, site.StockOf(sale))
	assert.Empty(t, ann.StatusOf(strings.ToLower(order)), "an altered ID names no order")
}

func TestACancelAroundARebuildReturnsStockOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann, buyers := site.Sale(2), site.User(1), site.Users(10)
	order := ann.Win(sale)
	// The rebuild waits for the cancel's lock, so it counts a return that the cancel then sends to Redis too.
	cancel := site.Hold(`UPDATE "vouchers"`, func() { ann.Must("cancelOrder(id:?)", "", order) }, "UPDATE `vouchers`")
	site.FlushRedis()
	var rebuilding sync.WaitGroup
	rebuilding.Go(func() { buyers[0].Win(sale) })
	testkit.Eventually(t, "the rebuild begins", func() bool { return len(site.Keys("sale:*}")) > 0 })
	cancel.Release()
	rebuilding.Wait()
	assert.Equal(t, map[string]int{"": 1, "SOLD_OUT": 8}, testkit.Rush(buyers[1:], sale))
	assert.Zero(t, site.Number(`SELECT count(*) FROM orders WHERE status = 'FAILED'`), "Redis admitted too many")
	assert.Empty(t, site.Differences(false))
}

func TestRestockReopensASale(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, buyers := site.Sale(1), site.Users(10)
	site.User(1).Win(sale)
	require.Equal(t, map[string]int{"SOLD_OUT": 10}, testkit.Rush(buyers, sale))
	assert.EqualValues(t, 3, site.Admin().Must("restockVoucher(id:?, amount:3)", "voucher{seckill{stock}}", sale).Get("voucher.seckill.stock").Int())
	assert.Equal(t, map[string]int{"": 3, "SOLD_OUT": 7}, testkit.Rush(buyers, sale))
	assert.Equal(t, "INVALID amount", site.Admin().Try("restockVoucher(id:?, amount:-1)", "", sale).Refusal())
	assert.Empty(t, site.Differences(false))
}
