package system

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

const (
	shoppers    = 160
	ledgerKills = 6
)

// market is a shop on two real processes, with its buyers and its payment service.
type market struct {
	t       *testing.T
	site    *testkit.Site
	servers []*daemon.Tandian
	turn    atomic.Int32
	// offers are an ordinary voucher, a flash sale, a free voucher, and one that runs out.
	offers           []string
	cashier, manager *testkit.Client
	// checkout opens a payment for an order, if it can, and returns the way to pay it, less some minor units.
	checkout func(buyer *testkit.Client, order string) (pay func(short int64), opened bool)
}

func TestFollowingThePaymentGuideLosesNobodysMoney(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { followTheGuide(t, seed) })
	}
}

func openMarket(t *testing.T, flags ...string) (m *market, shop string) {
	testkit.NeedRealStores(t)
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.CheckoutURL = "https://pay.example" })
	shop, admin := site.Shop(), site.Admin()
	m = &market{t: t, site: site, cashier: site.Hire(1, "CASHIER", shop), manager: site.Hire(3, "MANAGER", shop), offers: []string{
		admin.NewVoucher(shop, 799, ""), admin.NewSale(shop, shoppers, -time.Minute, time.Hour),
		admin.NewVoucher(shop, 0, ""), admin.NewVoucher(shop, 1303, "validUntil:?", time.Now().Add(time.Hour)),
	}}
	flags = append(flags, site.StoreFlags()...)
	m.servers = []*daemon.Tandian{serve(t, slices.Clip(flags)...), serve(t, slices.Clip(flags)...)}
	return m, shop
}

func followTheGuide(t *testing.T, seed uint64) {
	m, shop := openMarket(t)
	finance, bank := m.site.Teammate(2, "FINANCE"), &provider{random: rand.New(rand.NewPCG(seed, 0))}
	service := &paymentService{t: t, provider: bank, ask: func(document string, values ...any) testkit.Answer {
		return m.anyServer(finance).Do(document, values...)
	}}
	m.checkout = func(_ *testkit.Client, order string) (func(int64), bool) {
		price, opened := service.open(order)
		return func(short int64) { bank.charge(order, price-short) }, opened
	}
	// Two copies of the refund job run, as they would on two machines.
	returnMoney := func() { service.returnWhatIsOwed() }
	m.trade(seed, func() { bank.callBack(service.handleCallback) }, returnMoney, returnMoney)
	testkit.Eventually(t, "every callback to be acknowledged, and nothing to be owed", func() bool {
		return bank.callBack(service.handleCallback) == 0 && m.hasClosed() && service.returnWhatIsOwed()
	})
	verifyLedger(t, m.site, bank, shop)
	requireACleanCheck(t, m.site)
}

// trade lets everyone shop while the servers are killed, and while some other work is repeated.
func (m *market) trade(seed uint64, others ...func()) {
	t, site, buyers := m.t, m.site, m.site.Users(shoppers)
	var trading sync.WaitGroup
	var begun atomic.Int32
	shopping, closeShop := context.WithCancel(t.Context())
	for _, work := range others {
		trading.Go(func() {
			for ; shopping.Err() == nil; time.Sleep(20 * time.Millisecond) {
				work()
			}
		})
	}
	var kills sync.Mutex
	testkit.InParallel(shoppers, 20, func(i int) {
		switch n := int(begun.Add(1)); {
		case n == shoppers*3/4:
			site.Exec(`UPDATE vouchers SET valid_until = now() WHERE valid_until IS NOT NULL`)
			site.FlushRedis()
		case n%(shoppers/(ledgerKills+1)) == 0 && n < shoppers-ledgerKills:
			kills.Lock()
			victim := m.servers[n/(shoppers/(ledgerKills+1))%2]
			assert.NoError(t, errors.Join(victim.Kill(), victim.Start()))
			kills.Unlock()
		}
		m.shop(buyers[i], rand.New(rand.NewPCG(seed, uint64(i+1))))
	})
	closeShop()
	trading.Wait()
	site.Exec(`UPDATE orders SET pay_by = $1 WHERE status = 'UNPAID'`, time.Now().UnixMicro())
}

// hasClosed reports whether every deadline has been applied.
func (m *market) hasClosed() bool {
	return m.site.Number(`SELECT count(*) FROM orders o JOIN vouchers v ON v.id = o.voucher_id
		WHERE status = 'UNPAID' OR status = 'PAID' AND valid_until IS NOT NULL`) == 0
}

func (m *market) anyServer(person *testkit.Client) *testkit.Client {
	return person.At(m.servers[m.turn.Add(1)%2].URL)
}

func (m *market) insist(person *testkit.Client, call string, values ...any) testkit.Answer {
	return until(m.t, func() testkit.Answer { return m.anyServer(person).Try(call, "order{id status}", values...) })
}

// endTimeToPay moves one order's deadline. With a short --order-ttl, a slow machine would expire them all.
func (m *market) endTimeToPay(id string) {
	m.site.Exec(`UPDATE orders SET pay_by = $1 WHERE id = $2`, time.Now().UnixMicro(), order.ParseTicket(m.site.IDs, id).Key)
}

// shop is one buyer's visit, from ordering to the till.
func (m *market) shop(buyer *testkit.Client, random *rand.Rand) {
	offer := random.IntN(len(m.offers))
	call := lo.Ternary(offer == 1, "seckillVoucher(id:?)", `buyVoucher(id:?, idempotencyKey:"once")`)
	order := m.insist(buyer, call, m.offers[offer]).Payload().Get("order.id").Str
	if order == "" {
		return // The voucher has run out.
	}
	awaitAnotherStatus := func(status string) {
		testkit.Eventually(m.t, "an order to stop being "+status, func() bool {
			now := m.anyServer(buyer).Do("{order(id:?){status}}", order).Payload().Get("status").Str
			return now != "" && now != status
		})
	}
	habit, afterwards := random.IntN(10), random.IntN(3)
	if pay, opened := m.checkout(buyer, order); opened {
		switch habit {
		case 0: // Walks away.
			return
		case 1: // Pays after the order has expired.
			m.endTimeToPay(order)
			awaitAnotherStatus("UNPAID")
		case 2: // Cancels, and pays on two devices all the same.
			m.insist(buyer, "cancelOrder(id:?)", order)
			pay(0)
		case 3: // Pays twice.
			pay(0)
		case 4: // Tampers with the amount first.
			pay(1)
		case 5: // Pays at the last moment.
			pay(0)
			m.endTimeToPay(order)
			return
		case 6: // Cancels while the payment is on its way.
			pay(0)
			m.insist(buyer, "cancelOrder(id:?)", order)
			return
		}
		pay(0)
		awaitAnotherStatus("UNPAID")
	}
	switch afterwards {
	case 0:
		shown := until(m.t, func() testkit.Answer { return m.anyServer(buyer).Do("{order(id:?){redeemCode}}", order) })
		m.insist(m.cashier, "redeemOrder(id:?, code:?)", order, shown.Payload().Get("redeemCode").Str)
		if random.IntN(4) == 0 {
			m.insist(m.manager, `undoRedemption(id:?, reason:"A slip")`, order)
		}
	case 1:
		m.insist(buyer, "requestRefund(id:?)", order)
	}
}

// verifyLedger compares the provider's books with the API's.
func verifyLedger(t *testing.T, site *testkit.Site, bank *provider, shop string) {
	admin := site.Admin()
	orders := admin.Edges("orders(PAGE) EDGES", "", "node{id status price paymentReference steps{status}}", 100)
	byReference := lo.KeyBy(orders, func(edge gjson.Result) string { return edge.Get("node.paymentReference").Str })

	var held, taken, takenAndReturned, redeemed int64
	seen := map[string]int{}
	for _, paid := range bank.payments {
		order := byReference[paid.reference].Get("node")
		status := order.Get("status").Str
		assert.Equal(t, paid.returned, status != "PAID" && status != "REDEEMED", "%+v is for an order that is %q", paid, status)
		seen[strings.Join(testkit.Strings(order.Get("steps.#.status")), " ")]++
		if !paid.returned {
			held += paid.amount
		}
		if order.Exists() {
			assert.Equal(t, paid.order, order.Get("id").Str)
			taken += paid.amount
			takenAndReturned += lo.Ternary(paid.returned, paid.amount, 0)
			redeemed += lo.Ternary(status == "REDEEMED", paid.amount, 0)
		}
	}
	days := admin.Get("shop(id:?){sales(from:?, to:?){paid refunded redeemed}}", shop, site.Site.Day(-1), site.Site.Day(0)).Get("sales")
	sum := func(field string) int64 { return days.Get("0."+field).Int() + days.Get("1."+field).Int() }
	assert.Equal(t, []int64{taken, takenAndReturned, redeemed}, []int64{sum("paid"), sum("refunded"), sum("redeemed")})
	assert.Equal(t, held, sum("paid")-sum("refunded"))

	// The run must have met every case. The empty history is that of a payment which no order took.
	t.Logf("%d payments and %d failed refunds; by the order's history: %v", len(bank.payments), bank.failedRefunds, seen)
	assert.Positive(t, bank.failedRefunds)
	assert.Subset(t, lo.Keys(seen), []string{
		"", "UNPAID PAID", "UNPAID PAID REDEEMED", "UNPAID PAID REFUND_DUE REFUNDED",
		"UNPAID CANCELLED REFUND_DUE REFUNDED", "UNPAID EXPIRED REFUND_DUE REFUNDED",
	})
}
