package webhook_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
)

const waitingReports = `SELECT count(*) FROM events WHERE consumer = 'webhook reports'`

// report causes one message.
func report(site *testkit.Site) {
	site.User(1).Must("report(id:?, reason:SPAM)", "", site.User(2).Publish("Noodles"))
}

func awaitLog(t *testing.T, site *testkit.Site, text string) {
	testkit.Eventually(t, text, func() bool { return strings.Contains(site.Log.String(), text) })
}

func TestASlowAnswerCountsAsDelivered(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	r, option := listen(t, http.StatusOK)
	r.delay.Store(int64(15 * time.Second))
	site := testkit.Start(t, option)
	report(site)
	site.AwaitEvents()
	assert.Len(t, r.await(t, 1), 1)
}

func TestRetryAfterHoldsEveryMessageOnEveryInstance(t *testing.T) {
	t.Parallel()
	for _, form := range []string{"seconds", "date"} {
		t.Run(form, func(t *testing.T) {
			t.Parallel()
			r, option := listen(t, http.StatusServiceUnavailable)
			site := testkit.Start(t, option)
			r.hold.Lock()
			report(site)
			r.await(t, 1)
			header, until := "4", time.Now().Add(4*time.Second).Truncate(time.Second)
			if form == "date" {
				header = until.UTC().Format(http.TimeFormat)
			}
			r.retryAfter.Store(&header)
			r.status.Store(http.StatusOK)
			r.hold.Unlock()
			awaitLog(t, site, "answered 503")

			report(site)
			site.AwaitEvents()
			attempts := r.await(t, 3)
			assert.Len(t, attempts, 3)
			assert.False(t, attempts[1].at.Before(until))
		})
	}
}

func TestAReceiverThatIsGoneGetsNothingAndMissesNothing(t *testing.T) {
	t.Parallel()
	for _, remedy := range []string{"resend", "another URL"} {
		t.Run(remedy, func(t *testing.T) {
			t.Parallel()
			r, option := listen(t, http.StatusGone)
			site := testkit.Start(t, option)
			report(site)
			awaitLog(t, site, "answered 410")
			report(site)
			site.Stop()
			site.Log = &testkit.Buffer{}
			site.Restart()
			awaitLog(t, site, "run tandian resend-webhooks")
			require.Len(t, r.await(t, 1), 1)

			r.status.Store(http.StatusOK)
			if remedy == "resend" {
				status, _, complaints := site.Command("resend-webhooks")
				require.Zero(t, status, complaints)
			} else {
				site.Settings.WebhookURL += "?new"
				site.Restart()
			}
			site.AwaitEvents()
			assert.Len(t, r.await(t, 3), 3)
		})
	}
}

func TestRetriesGoOnForDaysAndAreSpreadOut(t *testing.T) {
	t.Parallel()
	r, option := listen(t, http.StatusInternalServerError)
	site := testkit.Start(t, option)
	const count = 8
	site.Exec(`INSERT INTO events (consumer, payload, occurred_at, due_at, attempts)
		SELECT 'webhook reports', '[{}]', $1, due, 30 FROM unnest($2::bigint[]) AS d(due)`,
		time.Now().Add(-3*24*time.Hour).UnixMicro(), make([]int64, count))
	r.await(t, count)
	testkit.Eventually(t, "the next attempts", func() bool {
		return site.Number(`SELECT count(*) FROM events WHERE due_at > $1`, time.Now().Add(time.Hour).UnixMicro()) == count
	})
	assert.Greater(t, site.Number(`SELECT max(due_at) - min(due_at) FROM events`), int(time.Minute.Microseconds()))
}

func TestAnInstanceWithoutTheURLLosesNoMessageUntilWebhooksAreOff(t *testing.T) {
	t.Parallel()
	r, option := listen(t, http.StatusOK)
	site := testkit.Start(t, option)
	withURL := site.Settings.WebhookSettings
	site.Settings.WebhookURL, site.Settings.WebhookSecret = "", ""
	site.Restart()
	assert.Contains(t, site.Log.String(), "--webhook-url=off")
	report(site)
	site.Settings.WebhookSettings = withURL
	site.Restart()
	site.AwaitEvents()
	assert.Equal(t, "report.created", r.await(t, 1)[0].body.Get("type").Str)

	site.Settings.WebhookURL = "off"
	site.Restart()
	site.Settings.WebhookURL, site.Settings.WebhookSecret = "", ""
	site.Restart()
	report(site)
	assert.Zero(t, site.Number(waitingReports))

	site.Exec(`INSERT INTO events (consumer, payload, occurred_at, due_at, attempts) VALUES ('webhook reports', '[{}]', 1, 1, 0)`)
	site.Restart()
	testkit.Eventually(t, "a message that waited too long to go", func() bool { return site.Number(waitingReports) == 0 })
}

func TestManyMessagesReachAReceiverThatTakesATenthOfASecond(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	count := testkit.Size(1000, 20_000)
	r, option := listen(t, http.StatusOK)
	r.delay.Store(int64(100 * time.Millisecond))
	site := testkit.Start(t, option, testkit.OneInstance)
	sale := site.Sale(1)
	site.Exec(`INSERT INTO sale_watches (voucher_id, user_id, watched_at) SELECT $1, u, 0 FROM unnest($2::bigint[]) AS w(u)`,
		site.Row(ident.Voucher, sale), site.LoadUsers(1000, count))
	site.User(1).Must("seckillVoucher(id:?)", "", sale)
	testkit.Eventually(t, "the order", func() bool { return site.Number(`SELECT count(*) FROM orders`) == 1 })

	r.hold.Lock()
	release := sync.OnceFunc(r.hold.Unlock)
	defer release()
	site.Admin().Must("restockVoucher(id:?, amount:1)", "", sale)
	r.await(t, 64) // They are all sent before any is answered.
	release()
	r.await(t, count/2)
	site.AwaitEvents()
	attempts := lo.Filter(r.await(t, count), func(a attempt, _ int) bool { return a.body.Get("data.kind").Str == "BACK_IN_STOCK" })
	require.Len(t, attempts, count)
	assert.Len(t, lo.UniqBy(attempts, func(a attempt) string { return a.body.Get("data.userId").Str }), count)
	took := attempts[count-1].at.Sub(attempts[0].at)
	t.Logf("%d messages took %v", count, took)
	assert.Less(t, took, 2*time.Minute)
}
