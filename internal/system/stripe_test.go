package system

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/standin"
)

func TestWithStripeNobodysMoneyIsLost(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	for seed := range uint64(*seeds) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { tradeWithStripe(t, seed) })
	}
}

// badDay is a Stripe on which everything that its documents allow does happen.
type badDay struct {
	*standin.Stripe
	*market
	// random is used only within With.
	random *rand.Rand
	isOver bool
}

func (d *badDay) oneIn(n int) bool { return !d.isOver && d.random.IntN(n) == 0 }

func tradeWithStripe(t *testing.T, seed uint64) {
	d := &badDay{Stripe: standin.NewStripe(t, ""), random: rand.New(rand.NewPCG(seed, 0))}
	d.With(func() {
		d.Trouble = func() (bool, bool) { return d.oneIn(12), d.oneIn(12) }
		d.RefundStatus = func() string { return lo.If(d.oneIn(6), "failed").ElseIf(d.oneIn(3), "pending").Else("succeeded") }
	})
	d.market, _ = openMarket(t, "--stripe-key="+standin.StripeKey, "--stripe-webhook-secret="+standin.StripeSecret,
		"--stripe-api-url="+d.URL, "--public-url=https://town.example")
	d.checkout = d.openCheckout
	d.trade(seed, d.callBack, d.letTimePass)

	d.With(func() { d.isOver = true })
	var complaints []string
	defer func() { assert.Empty(t, complaints) }()
	testkit.Eventually(t, "the books to agree with Stripe's", func() bool {
		d.callBack()
		d.letTimePass()
		complaints = d.compare()
		return d.hasClosed() && len(complaints) == 0 && d.site.Number(`SELECT count(*) FROM orders WHERE status = 'REFUND_DUE'`) == 0
	})
	requireACleanCheck(t, d.site)
	for what, query := range map[string]string{
		"a stray payment":            `SELECT count(*) FROM payments WHERE state = 'STRAY'`,
		"a refund that failed later": `SELECT count(*) FROM order_steps WHERE kind = 'REFUND_FAILED'`,
		"a late payment":             `SELECT count(*) FROM order_steps WHERE kind = 'PAID' AND status = 'REFUND_DUE'`,
	} {
		assert.Positive(t, d.site.Number(query), "the run never met %s", what)
	}
}

func (d *badDay) openCheckout(buyer *testkit.Client, order string) (func(int64), bool) {
	start := func() string {
		return until(d.t, func() testkit.Answer { return d.anyServer(buyer).Try("startPayment(orderId:?)", "url", order) }).Payload().Get("url").Str
	}
	page := start()
	return func(short int64) {
		change := func(session *standin.Session) {
			if session.Amount -= short; d.oneIn(3) {
				standin.ByBank(session)
			}
		}
		// After a payment that was too small, the buyer asks until they get another page.
		testkit.Eventually(d.t, "a page to pay on", func() bool {
			if page == "" || d.Pay(page, change) != nil {
				return true
			}
			page = start()
			return false
		})
	}, page != ""
}

// callBack loses some callbacks, and delays, repeats and shuffles the rest.
func (d *badDay) callBack() {
	bodies := d.TakeCallbacks()
	d.With(func() { d.random.Shuffle(len(bodies), func(i, j int) { bodies[i], bodies[j] = bodies[j], bodies[i] }) })
	for _, body := range bodies {
		var isLost, isLate, isRepeated bool
		d.With(func() { isLost, isLate, isRepeated = d.oneIn(5), d.oneIn(3), d.oneIn(4) })
		if isLost {
			continue
		}
		server := d.servers[d.turn.Add(1)%2].URL
		if isLate || standin.CallBack(d.t.Context(), server, body, standin.StripeSecret, time.Now()) != http.StatusOK || isRepeated {
			d.Requeue(body)
		}
	}
}

// letTimePass brings the banks' answers, and the servers' next looks.
func (d *badDay) letTimePass() {
	time.Sleep(200 * time.Millisecond)
	var cleared []*standin.Session
	d.With(func() {
		for _, session := range d.Sessions {
			if session.Status == "complete" && session.PaymentStatus == "unpaid" && !d.oneIn(2) {
				cleared = append(cleared, session)
			}
			for _, refund := range session.Refunds {
				if refund.Status != "failed" && d.oneIn(30) {
					d.Turn(refund, "failed")
				} else if refund.Status == "pending" && !d.oneIn(2) {
					d.Turn(refund, "succeeded")
				}
			}
		}
	})
	for _, session := range cleared {
		d.Clear(session)
	}
	d.site.Exec(`UPDATE payments SET check_at = 1, changed_at = changed_at - 60000000 WHERE id IN (
		SELECT id FROM payments WHERE check_at > 1 AND claimed_until < $1 FOR NO KEY UPDATE SKIP LOCKED)`, time.Now().UnixMicro())
}

// compare returns what differs between our ledger and Stripe's.
func (d *badDay) compare() (complaints []string) {
	entries := d.site.Admin().Edges("ledger(from:?, to:?, PAGE) EDGES", "", "node{kind amount reference order{status paymentReference}}",
		100, time.Now().Add(-time.Hour), time.Now().Add(time.Hour))
	paid, returned, isLive := map[string]int64{}, map[string]int64{}, map[string]bool{}
	for _, edge := range entries {
		reference, amount, order := edge.Get("node.reference").Str, edge.Get("node.amount").Int(), edge.Get("node.order")
		kind, status := edge.Get("node.kind").Str, order.Get("status").Str
		paid[reference] += lo.Ternary(kind == "PAID", amount, 0)
		returned[reference] += map[string]int64{"REFUNDED": amount, "REFUND_FAILED": -amount}[kind]
		isLive[reference] = order.Get("paymentReference").Str == reference && (status == "PAID" || status == "REDEEMED")
	}
	d.With(func() {
		for _, session := range d.Sessions {
			if session.Status != "complete" {
				continue
			}
			id, refunds := session.PaymentIntent, int64(session.Count("succeeded"))
			if paid[id] != session.Amount || returned[id] != refunds*session.Amount || refunds != lo.Ternary[int64](isLive[id], 0, 1) {
				complaints = append(complaints, fmt.Sprintf("%+v: we have %d paid and %d returned", *session, paid[id], returned[id]))
			}
			delete(paid, id)
		}
	})
	return append(complaints, lo.Keys(paid)...)
}
