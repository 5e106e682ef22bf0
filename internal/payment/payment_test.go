package payment_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/testkit"
)

func TestThePageThatTakesNoMoney(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) { s.SiteName = "Eat <Here>" })
	buyer := site.User(1)
	assert.Equal(t, `{"name":"Eat <Here>","takesPayments":true}`, strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(buyer.Get("site{name takesPayments}").Raw))
	order := buyer.Buy(site.Admin().NewVoucher(site.Shop(), 1999, ""))
	press := func(button string) {
		page := buyer.Must("startPayment(orderId:?)", "url", order).Get("url").Str
		shown := site.Guest().Fetch(page).Body
		assert.Contains(t, shown, "Eat &lt;Here&gt;: this page takes no money")
		assert.Contains(t, shown, "19.99 CNY")
		site.Guest().Send(http.MethodPost, page, "application/x-www-form-urlencoded", []byte("answer="+button))
	}
	press("decline")
	assert.Equal(t, "UNPAID", buyer.StatusOf(order))
	press("pay")
	assert.Equal(t, "PAID", buyer.StatusOf(order))
	buyer.Must("requestRefund(id:?)", "", order)
	testkit.Eventually(t, "the refund", func() bool { return buyer.StatusOf(order) == "REFUNDED" })
	assert.Empty(t, site.Differences(false))
}

func TestAnOperatorsOwnCheckout(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{
		"https://pay.example/{number}?o={id}": "https://pay.example/NUMBER?o=ID",
		"https://pay.example/go?town=1":       "https://pay.example/go?town=1&id=ID&number=NUMBER",
	} {
		site := testkit.Start(t, func(s *testkit.Settings) { s.CheckoutURL = given })
		order := site.User(1).Buy(site.Admin().NewVoucher(site.Shop(), 1, ""))
		started := site.User(1).Must("startPayment(orderId:?)", "url order{number}", order)
		assert.Equal(t, strings.NewReplacer("ID", order, "NUMBER", started.Get("order.number").Str).Replace(want), started.Get("url").Str)
		assert.Equal(t, http.StatusNotFound, site.Guest().Fetch("/payments/pretend").Status)
		site.Admin().Must("refundOrder(id:?)", "", site.Admin().Pay(order))
	}
}

func TestAServerWithNoProviderSaysSo(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	buyer := site.User(1)
	order := buyer.Buy(site.Admin().NewVoucher(site.Shop(), 100, ""))
	page := buyer.Must("startPayment(orderId:?)", "url", order).Get("url").Str
	site.Settings.Dev = false
	site.Restart()
	assert.False(t, buyer.Get("site{takesPayments}").Get("takesPayments").Bool())
	assert.Contains(t, buyer.Try("startPayment(orderId:?)", "", order).Body, "not set up to take payments")
	assert.Equal(t, http.StatusNotFound, site.Guest().Fetch(page).Status)
}

func TestBadSettingsOfProvidersStopTheStart(t *testing.T) {
	t.Parallel()
	for flags, want := range map[string]string{
		"--stripe-key=sk_hush": "needs --stripe-webhook-secret",
		"--stripe-key=sk_hush --stripe-webhook-secret=whsec_hush": "needs --public-url",
		"--stripe-key=sk_hush --checkout-url=https://pay.example": "not both",
		"--checkout-url=https://pay.example/{order}":              "only {id} and {number}",
		"--public-url=example.com":                                "must be an origin",
		"--sms-url=twilio://AC1:hush@":                            "needs ?from=",
		"--sms-url=aliyun://key:hush/@?sign=a":                    "must be twilio://",
	} {
		var complaints strings.Builder
		assert.Equal(t, 1, app.Main(t.Context(), strings.Fields(flags), app.Console{Out: io.Discard, Err: &complaints}))
		assert.Contains(t, complaints.String(), want)
		assert.NotContains(t, complaints.String(), "hush")
	}
}
