package webhook_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samber/lo"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

const secret = "whsec_dGhlIHNlY3JldCBvZiB0aGUgdGVzdHMgYWxvbmU="

// receiver verifies requests with the standard library, and answers with its status.
type receiver struct {
	status atomic.Int32
	// retryAfter is a header of every answer, and delay the time that one takes.
	retryAfter atomic.Pointer[string]
	delay      atomic.Int64
	// hold, while it is locked, keeps requests from being answered.
	hold sync.RWMutex

	mu       sync.Mutex
	attempts []attempt
}

type attempt struct {
	id   string
	body gjson.Result
	at   time.Time
}

func listen(t *testing.T, status int32) (*receiver, testkit.Option) {
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	r := &receiver{}
	r.status.Store(status)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		assert.NoError(t, verifier.Verify(body, request.Header))
		assert.Equal(t, "/key-in-path", request.URL.Path, "a redirect was followed")
		status := r.status.Load()
		r.mu.Lock()
		r.attempts = append(r.attempts, attempt{request.Header.Get("webhook-id"), gjson.ParseBytes(body), time.Now()})
		r.mu.Unlock()
		r.hold.RLock()
		defer r.hold.RUnlock()
		time.Sleep(time.Duration(r.delay.Load()))
		if retryAfter := r.retryAfter.Load(); retryAfter != nil {
			w.Header().Set("Retry-After", *retryAfter)
		}
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(int(status))
	}))
	t.Cleanup(server.Close)
	return r, func(s *testkit.Settings) {
		s.WebhookURL, s.WebhookSecret, s.MetricsListen = server.URL+"/key-in-path", secret, "127.0.0.1:0"
	}
}

func (r *receiver) await(t *testing.T, count int) (attempts []attempt) {
	testkit.Eventually(t, fmt.Sprint(count, " attempts"), func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		attempts = slices.Clone(r.attempts)
		return len(attempts) >= count
	})
	return attempts
}

func awaitMetric(t *testing.T, site *testkit.Site, name string, value float64) {
	testkit.Eventually(t, name, func() bool { return site.Metric(name+`{consumer="webhook orders"}`) == value })
}

func TestEveryStepOfAnOrderIsSentAndASlowReceiverDelaysNone(t *testing.T) {
	t.Parallel()
	r, option := listen(t, http.StatusNoContent)
	site := testkit.Start(t, option)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	offer := admin.NewVoucher(shop, 800, "")

	r.hold.Lock()
	free, late, expired := ann.Buy(admin.NewVoucher(shop, 0, "")), ann.Buy(offer), ann.Buy(offer)
	r.await(t, 1)
	admin.Must("redeemOrder(id:?)", "", free)
	ann.Must("cancelOrder(id:?)", "", late)
	admin.Must("refundOrder(id:?)", "", admin.Pay(admin.Pay(late)))
	site.Exec(`UPDATE orders SET pay_by = 0`)
	awaitMetric(t, site, "tandian_events_waiting", 6)
	r.hold.Unlock()
	awaitMetric(t, site, "tandian_events_waiting", 0)

	messages := lo.UniqBy(r.await(t, 6), func(a attempt) string { return a.id })
	messages = slices.DeleteFunc(messages, func(a attempt) bool { return a.body.Get("type").Str == "notification.created" })
	assert.ElementsMatch(t, []string{
		"order.paid " + free, "order.redeemed " + free, "order.expired " + expired,
		"order.cancelled " + late, "order.refund_due " + late, "order.refunded " + late,
	}, slice.Map(messages, func(a attempt) string { return a.body.Get("type").Str + " " + a.body.Get("data.id").Str }))
	assert.WithinDuration(t, time.Now(), messages[0].body.Get("timestamp").Time(), 5*time.Minute)
	assert.Equal(t, `[["type","timestamp","data"],["id"]]`, messages[0].body.Get("[@keys,data.@keys]").Raw)
}

func TestAMessageIsRetriedAcrossARestartGivenUpAndSentAgain(t *testing.T) {
	t.Parallel()
	r, option := listen(t, http.StatusTemporaryRedirect)
	site := testkit.Start(t, option)
	site.User(1).Buy(site.Admin().NewVoucher(site.Shop(), 0, ""))
	testkit.Eventually(t, "a log line", func() bool { return strings.Contains(site.Log.String(), "the webhook receiver answered 307") })
	assert.NotContains(t, site.Log.String(), "key-in-path")
	site.Restart()
	attempts := r.await(t, len(r.await(t, 1))+1)
	assert.Equal(t, attempts[0].id, attempts[len(attempts)-1].id)
	assert.Equal(t, attempts[0].body, attempts[len(attempts)-1].body)

	site.Exec(`UPDATE events SET occurred_at = occurred_at - $1`, (5 * 24 * time.Hour).Microseconds())
	awaitMetric(t, site, "tandian_events_given_up", 1)
	r.status.Store(http.StatusOK)
	before := len(r.await(t, 1))
	status, out, complaints := site.Command("resend-webhooks")
	require.Zero(t, status, complaints)
	assert.Equal(t, "messages queued for the servers to send: 1\n", out)
	r.await(t, before+1)
	testkit.Eventually(t, "nothing is left", func() bool { return site.Number(`SELECT count(*) FROM events WHERE consumer = 'webhook orders'`) == 0 })
}

func TestWithoutAURLNothingIsQueuedAndBadFlagsStopTheStart(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	site.User(1).Buy(site.Admin().NewVoucher(site.Shop(), 0, ""))
	assert.Zero(t, site.Number(`SELECT count(*) FROM events WHERE consumer = 'webhook orders'`))

	const address = "--webhook-url=http://127.0.0.1:1/ "
	for flags, blamed := range map[string]string{
		address: "--webhook-secret must", address + "--webhook-secret=whsec_c2hvcnQ=": "--webhook-secret must",
		address + "--webhook-secret=" + secret[6:]: "--webhook-secret must", "--webhook-secret=" + secret: "--webhook-url must",
	} {
		status, _, complaints := site.Command(strings.Fields("serve " + flags)...)
		assert.Equal(t, 1, status)
		assert.Contains(t, complaints, blamed)
		assert.NotContains(t, complaints, secret[6:])
	}
}
