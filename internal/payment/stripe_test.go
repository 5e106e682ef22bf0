package payment_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
	"github.com/tandian/tandian/internal/testkit/standin"
)

// till is a site that takes money through a stand-in for Stripe.
type till struct {
	*testkit.Site
	t       *testing.T
	stripe  *standin.Stripe
	buyer   *testkit.Client
	voucher string
}

func startTill(t *testing.T, mock string, options ...testkit.Option) till {
	stripe := standin.NewStripe(t, mock)
	site := testkit.Start(t, append([]testkit.Option{func(s *testkit.Settings) {
		s.StripeKey, s.StripeWebhookSecret, s.StripeAPIURL, s.PublicURL = standin.StripeKey, standin.StripeSecret, stripe.URL, "https://town.example/"
	}}, options...)...)
	return till{site, t, stripe, site.User(1), site.Admin().NewVoucher(site.Shop(), 80_000, "")}
}

func (s till) begin() (order, page string) {
	order = s.buyer.Buy(s.voucher)
	return order, s.buyer.Must("startPayment(orderId:?)", "url", order).Get("url").Str
}

// purchase returns an order that Stripe has said is paid.
func (s till) purchase() (order string, paid *standin.Session) {
	order, page := s.begin()
	paid = s.stripe.Pay(page, nil)
	s.callBack()
	return order, paid
}

func (s till) callBack() {
	for _, body := range s.stripe.TakeCallbacks() {
		require.Equal(s.t, http.StatusOK, standin.CallBack(s.t.Context(), s.URL, body, standin.StripeSecret, time.Now()))
	}
}

// await lets the time pass until each payment's next look, for as long as a condition does not hold.
func (s till) await(what string, holds func() bool) {
	s.t.Helper()
	testkit.Eventually(s.t, what, func() bool {
		s.Exec(`UPDATE payments SET check_at = 1, changed_at = changed_at - 1000000 WHERE check_at IS NOT NULL AND claimed_until = 0`)
		return holds()
	})
}

func (s till) awaitStatus(order, status string) {
	s.t.Helper()
	s.await("the order to be "+status, func() bool { return s.buyer.StatusOf(order) == status })
}

func (s till) awaitReturn(session *standin.Session) {
	s.t.Helper()
	s.await("a refund", func() bool {
		return s.Number(`SELECT count(*) FROM payments WHERE returned AND reference = $1`, session.PaymentIntent) == 1
	})
}

func (s till) kinds() string {
	entries := s.Admin().Get("ledger(from:?, to:?, first:100){edges{node{kind}}}", time.Now().Add(-time.Hour), time.Now().Add(time.Hour))
	return strings.Join(testkit.Strings(entries.Get("edges.#.node.kind")), " ")
}

func TestABuyerPaysAndGetsTheMoneyBack(t *testing.T) {
	t.Parallel()
	payAndReturn(startTill(t, ""))
}

func TestEveryKindOfRequestPassesStripeMock(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	mock, err := daemon.StartStripeMock()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, mock.Close()) })
	payAndReturn(startTill(t, mock.URL))
}

// payAndReturn makes each kind of request.
func payAndReturn(s till) {
	t := s.t
	order, page := s.begin()
	testkit.InParallel(4, 4, func(int) { assert.Equal(t, page, s.buyer.Must("startPayment(orderId:?)", "url", order).Get("url").Str) })
	paid := s.stripe.Pay(page, nil)
	assert.Equal(t, s.buyer.Get("order(id:?){number}", order).Get("number").Str, paid.Number)
	s.stripe.TakeCallbacks() // They are lost.
	s.awaitStatus(order, "PAID")
	assert.Equal(t, "WRONG_STATUS", s.buyer.Try("startPayment(orderId:?)", "", order).Code())
	assert.Equal(t, "WRONG_STATUS", s.Admin().Try("refundOrder(id:?)", "", order).Code(), "that would leave the money at Stripe")

	s.buyer.Must("requestRefund(id:?)", "", order)
	testkit.Eventually(t, "the refund", func() bool { return s.buyer.StatusOf(order) == "REFUNDED" })

	abandoned, page := s.begin()
	s.buyer.Must("cancelOrder(id:?)", "", abandoned)
	testkit.Eventually(t, "the checkout to close", func() bool { return s.Number(`SELECT count(*) FROM payments WHERE state = 'CLOSED'`) == 1 })
	assert.Nil(t, s.stripe.Pay(page, nil))

	s.callBack()
	s.stripe.With(func() { assert.Equal(t, []int{2, 1}, []int{len(s.stripe.Sessions), len(paid.Refunds)}) })
	assert.Equal(t, "PAID REFUNDED", s.kinds())
	assert.Empty(t, s.Differences(false))
}

func TestOnlyAFreshSignedCallbackCounts(t *testing.T) {
	t.Parallel()
	s := startTill(t, "")
	order, page := s.begin()
	s.stripe.Pay(page, nil)
	body := s.stripe.TakeCallbacks()[0]
	assert.Equal(t, http.StatusBadRequest, standin.CallBack(t.Context(), s.URL, body, "whsec_other", time.Now()))
	assert.Equal(t, http.StatusBadRequest, standin.CallBack(t.Context(), s.URL, body, standin.StripeSecret, time.Now().Add(-time.Hour)))
	assert.Equal(t, "UNPAID", s.buyer.StatusOf(order))
	testkit.InParallel(4, 4, func(int) {
		assert.Equal(t, http.StatusOK, standin.CallBack(t.Context(), s.URL, body, standin.StripeSecret, time.Now()))
	})
	assert.Equal(t, "PAID", s.buyer.StatusOf(order))
	assert.Equal(t, "PAID", s.kinds())
	assert.Equal(t, http.StatusNotFound, s.Guest().Fetch("/payments/pretend").Status)
}

func TestMoneyThatNoOrderWantsGoesBack(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		change        func(*standin.Session)
		meanwhile     string
		status, kinds string
	}{
		"too little":       {func(s *standin.Session) { s.Amount-- }, "", "UNPAID", "PAID REFUNDED"},
		"another currency": {func(s *standin.Session) { s.Currency = "jpy" }, "", "UNPAID", ""},
		"late":             {standin.ByBank, "cancelOrder(id:?)", "REFUNDED", "PAID REFUNDED"},
		"second":           {standin.ByBank, `confirmOrderPayment(id:?, reference:"cash")`, "PAID", "PAID PAID REFUNDED"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := startTill(t, "")
			order, page := s.begin()
			paid := s.stripe.Pay(page, c.change)
			s.callBack()
			require.Equal(t, "UNPAID", s.buyer.StatusOf(order))
			if c.meanwhile != "" {
				lo.Ternary(name == "late", s.buyer, s.Admin()).Must(c.meanwhile, "", order)
				s.stripe.Clear(paid)
				s.callBack()
			}
			s.awaitReturn(paid)
			assert.Equal(t, []string{c.status, c.kinds}, []string{s.buyer.StatusOf(order), s.kinds()})
			assert.Empty(t, s.Differences(false))
		})
	}
}

func TestARefundThatFailsLaterIsOwedAgain(t *testing.T) {
	t.Parallel()
	s := startTill(t, "", func(s *testkit.Settings) { s.MetricsListen = "127.0.0.1:0" })
	order, paid := s.purchase()
	s.buyer.Must("requestRefund(id:?)", "", order)
	s.awaitStatus(order, "REFUNDED")

	s.stripe.With(func() {
		s.stripe.RefundStatus = func() string { return "failed" }
		s.stripe.Turn(paid.Refunds[0], "failed")
	})
	s.callBack()
	testkit.Eventually(t, "the order to be owed again", func() bool { return s.buyer.StatusOf(order) == "REFUND_DUE" })
	assert.EqualValues(t, 1, s.Metric("tandian_refunds_failing"))
	failing := s.Admin().Get("failedRefunds{edges{node{order{id} amount}}}").Get("edges.#.node.[order.id,amount]")
	assert.Equal(t, `[["`+order+`",80000]]`, failing.Raw)

	s.stripe.With(func() { s.stripe.RefundStatus = func() string { return "succeeded" } })
	s.awaitStatus(order, "REFUNDED")
	assert.Equal(t, "PAID REFUNDED REFUND_FAILED REFUNDED", s.kinds())
	assert.Zero(t, s.Metric("tandian_refunds_failing"))
	assert.Positive(t, s.Metric("tandian_refund_failures_total"))
	assert.Empty(t, s.Differences(false))
}

// takeOver waits for a moment at which no attempt is under way.
func (s till) takeOver(session *standin.Session) {
	s.t.Helper()
	testkit.Eventually(s.t, "the refund to be taken over", func() bool {
		return s.Admin().Try("takeOverRefund(reference:?)", "", session.PaymentIntent).Code() == ""
	})
	assert.Equal(s.t, "WRONG_STATUS", s.Admin().Try("takeOverRefund(reference:?)", "", session.PaymentIntent).Code())
	assert.Zero(s.t, s.Admin().Get("failedRefunds{edges{cursor}}").Get("edges.#").Int())
	assert.Empty(s.t, s.Differences(false))
}

func TestTakingOverASecondPaymentLeavesItsOrderPaid(t *testing.T) {
	t.Parallel()
	s := startTill(t, "")
	s.stripe.With(func() { s.stripe.RefundStatus = func() string { return "failed" } })
	order, page := s.begin()
	second := s.stripe.Pay(page, standin.ByBank)
	s.Admin().Must(`confirmOrderPayment(id:?, reference:"cash")`, "", order)
	s.stripe.Clear(second)
	s.callBack()
	s.takeOver(second)

	s.stripe.With(func() { s.stripe.Refund(second, "succeeded") })
	s.callBack()
	s.awaitReturn(second)
	assert.Equal(t, []string{"PAID", "PAID PAID REFUNDED"}, []string{s.buyer.StatusOf(order), s.kinds()})
	assert.Contains(t, s.Log.String(), "that a person had taken over")
}

func TestARefundWhoseAnswerWasLostCannotBeTakenOver(t *testing.T) {
	t.Parallel()
	s := startTill(t, "")
	order, paid := s.purchase()
	s.stripe.With(func() { s.stripe.Trouble = func() (bool, bool) { return true, false } })
	s.buyer.Must("requestRefund(id:?)", "", order)
	testkit.Eventually(t, "a failure", func() bool { return s.Admin().Get("failedRefunds{edges{cursor}}").Get("edges.#").Int() == 1 })

	s.stripe.With(func() { s.stripe.IsUnreachable = func() bool { return len(paid.Refunds) > 0 } })
	s.stripe.With(func() { s.stripe.Trouble = func() (bool, bool) { return false, true } })
	s.await("a lost answer", func() bool { return strings.Contains(s.Log.String(), "asking for a refund at Stripe: Post") })
	assert.Equal(t, "WRONG_STATUS", s.Admin().Try("takeOverRefund(reference:?)", "", paid.PaymentIntent).Code())
	s.stripe.With(func() { s.stripe.IsUnreachable = func() bool { return false } })
	s.awaitStatus(order, "REFUNDED")
	assert.Equal(t, "PAID REFUNDED", s.kinds())
}

func TestAPaymentOfAnotherKeyShowsAsFailing(t *testing.T) {
	t.Parallel()
	s := startTill(t, "")
	order, paid := s.purchase()
	s.Settings.StripeKey = "sk_live_ofAnotherAccount"
	s.Restart()
	s.buyer.Must("requestRefund(id:?)", "", order)
	s.takeOver(paid)
	assert.Equal(t, "REFUNDED", s.buyer.StatusOf(order))
}

func TestARestoredBackupLearnsOfLaterPaymentsAndRefunds(t *testing.T) {
	t.Parallel()
	s := startTill(t, "")
	order, paid := s.purchase()
	testkit.Eventually(t, "the last look", func() bool { return s.Number(`SELECT count(check_at) FROM payments`) == 0 })

	// The backup is from here: it has neither the refund nor the second checkout.
	s.stripe.With(func() { s.stripe.Refund(paid, "succeeded") })
	s.stripe.TakeCallbacks()
	_, page := s.begin()
	s.Exec(`DELETE FROM payments WHERE state = 'OPEN'`)
	s.Stop()
	status, _, complaints := s.Command("check", "--empty-redis")
	require.Zero(t, status, complaints)
	s.Restart()

	testkit.Eventually(t, "the refund", func() bool { return s.buyer.StatusOf(order) == "REFUNDED" })
	unknown := s.stripe.Pay(page, nil)
	s.callBack()
	assert.Contains(t, s.Log.String(), unknown.PaymentIntent)
}

func TestARefundFromStripesDashboardReachesTheBooks(t *testing.T) {
	t.Parallel()
	s := startTill(t, "")
	order, paid := s.purchase()
	s.Admin().Must("redeemOrder(id:?)", "", order)
	s.stripe.With(func() { s.stripe.Refund(paid, "succeeded") })
	s.callBack()
	s.awaitStatus(order, "REFUNDED")
	assert.Equal(t, "PAID REDEEMED REDEMPTION_UNDONE REFUNDED", s.kinds())
}

func TestAPriceMustBeOneThatStripeCanCharge(t *testing.T) {
	t.Parallel()
	for currency, c := range map[string]struct {
		refused []int
		charged int64
	}{
		"USD": {[]int{49, 100_000_000}, 80_000}, "JPY": {[]int{49}, 80_000}, "ISK": {[]int{69, 1_000_000}, 8_000_000}, "KWD": {[]int{1001}, 80_000},
	} {
		t.Run(currency, func(t *testing.T) {
			t.Parallel()
			s := startTill(t, "", func(s *testkit.Settings) { s.Currency = currency })
			shop := s.buyer.Get("voucher(id:?){shop{id}}", s.voucher).Get("shop.id").Str
			s.Admin().NewVoucher(shop, 0, "")
			for _, price := range c.refused {
				refused := s.Admin().Try(`createVoucher(input:{shopId:?, title:"A", price:?, faceValue:1})`, "", shop, price)
				assert.Contains(t, refused.Body, "Stripe charges", price)
			}
			order, page := s.begin()
			assert.Equal(t, c.charged, s.stripe.Pay(page, nil).Amount)
			s.callBack()
			assert.Equal(t, "PAID", s.buyer.StatusOf(order))
		})
	}
}

func TestAWrongKeyIsToldToTheOperatorAndNotLogged(t *testing.T) {
	t.Parallel()
	const key = "sk_live_aVeryWrongKey"
	s := startTill(t, "", func(s *testkit.Settings) { s.StripeKey = key })
	assert.Equal(t, "UNAVAILABLE", s.buyer.Try("startPayment(orderId:?)", "", s.buyer.Buy(s.voucher)).Code())
	assert.Contains(t, s.Log.String(), "Invalid API Key")
	assert.NotContains(t, s.Log.String(), "aVeryWrongKey")
}
