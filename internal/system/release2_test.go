package system

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

func TestRelease2DataGivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	assertRecordedAnswers(t, site)
	assertImagesAreServed(t, site, "blog", "shop", "icon", "avatar", "byAddress", "unused", "reported", "lent")
	assert.Equal(t, http.StatusOK, site.Guest().Fetch(site.Value("image.thumbnail")).Status)
	assertFeedCatchesUp(t, site, "noodles", "edited", "outside", "plain")

	missed := site.Person("ann").Subscribe(testkit.WebSocket, "notificationReceived(since:?){node{id}}", site.Value("cursor.notifications"))
	newest := site.Person("ann").Get("viewer{notifications(first:1){edges{node{id}}}}").Get("notifications.edges.0.node.id")
	assert.Equal(t, newest.Str, missed.Next().Get("node.id").Str)
	requireACleanCheck(t, site.Site)
}

func TestRelease2StepsStayInOrdersThatTheUpgradeCorrects(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	for _, name := range []string{"closedShop", "closedShopUnpaid", "freeRefundDue"} {
		recorded := gjson.Parse(site.Value("steps." + name)).Array()
		steps := site.Person("admin").Get("order(id:?){steps{status at by{id}}}", site.Value("order."+name)).Get("steps").Array()
		require.NotEmpty(t, recorded, name)
		require.GreaterOrEqual(t, len(steps), len(recorded), name)
		for i, step := range recorded {
			assert.JSONEq(t, step.Raw, steps[i].Raw, name)
		}
	}
}

func TestRelease2OrdersGoOn(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	admin, ann, bo, cy := site.Person("admin"), site.Person("ann"), site.Person("bo"), site.Person("cy")
	steps := func(by *testkit.Client, call, name string) []string {
		return testkit.Strings(by.Must(call, "order{steps{status}}", site.Value(name)).Get("order.steps.#.status"))
	}
	assert.Equal(t, []string{"UNPAID"}, steps(bo, "buyVoucher(id:?)", "voucher.ordinary"))
	assert.Equal(t, []string{"UNPAID"}, steps(ann, "seckillVoucher(id:?)", "voucher.flash"))
	assert.Equal(t, []string{"UNPAID", "PAID"}, steps(admin, `confirmOrderPayment(id:?, reference:"new")`, "order.flash.UNPAID"))
	assert.Equal(t, []string{"UNPAID", "PAID", "REDEEMED"}, steps(admin, "redeemOrder(id:?)", "order.ordinary.PAID"))
	assert.Equal(t, []string{"UNPAID", "EXPIRED", "REFUND_DUE", "REFUNDED"}, steps(admin, "refundOrder(id:?)", "order.paidLate"))
	assert.Equal(t, "SOLD_OUT", bo.Try("seckillVoucher(id:?)", "", site.Value("voucher.soldOut")).Code())
	assert.Equal(t, []string{"UNPAID", "CANCELLED"}, steps(cy, "cancelOrder(id:?)", "order.last"))
	assert.Equal(t, []string{"UNPAID"}, steps(bo, "seckillVoucher(id:?)", "voucher.soldOut"))

	reused := admin.Try(`confirmOrderPayment(id:?, reference:"pay-flash.PAID")`, "", site.Value("order.keyed"))
	assert.Equal(t, "INVALID reference", reused.Refusal())
	rekeyed := ann.Try(`buyVoucher(id:?, idempotencyKey:"buy-1")`, "", site.Value("voucher.cafe"))
	assert.Equal(t, "INVALID idempotencyKey", rekeyed.Refusal())
	requireACleanCheck(t, site.Site)
}

func TestRelease2CommunityGoesOn(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	admin, ann, bo := site.Person("admin"), site.Person("ann"), site.Person("bo")
	assert.Equal(t, ann.ID, site.Guest().SignIn(site.Value("phone.ann")).ID)
	assert.NotEqual(t, site.Value("user.gone"), site.Guest().SignIn(site.Value("phone.gone")).ID)
	assert.Equal(t, "null", site.Person("lapsed").Get("viewer{id}").Raw)
	testkit.Eventually(t, "the end of the purge that release 2 began", func() bool {
		return site.Number(`SELECT count(*) FROM users WHERE purged_at IS NOT NULL`) == 3
	})
	assert.Equal(t, "BLOCKED", site.Person("pest").Try("followUsers(ids:?)", "", testkit.IDsOf(ann)).Code())
	assert.Equal(t, "SUSPENDED", site.Person("suspended").Try("checkIn", "").Code())

	old := site.Value("blog.noodles")
	ann.Must("deleteBlog(id:?)", "", site.Value("blog.edited"))
	fresh := ann.Publish("After the upgrade")
	assert.Equal(t, []string{fresh, site.Value("blog.plain"), site.Value("blog.outside"), old}, bo.Feed(2))

	// A new like joins the unread notification that release 2 began.
	assert.EqualValues(t, 4, admin.Must("likeBlog(id:?)", "blog{likeCount}", old).Get("blog.likeCount").Int())
	testkit.Eventually(t, "a grown notification", func() bool {
		newest := ann.Get("viewer{notifications(first:1){edges{node{actors{id}}}}}").Get("notifications.edges.0.node.actors.#.id")
		return assert.ObjectsAreEqual(testkit.IDsOf(admin, site.Person("di")), testkit.Strings(newest))
	})
	assert.JSONEq(t, `{"unreadNotificationCount":0}`, ann.Must("markNotificationsRead", "viewer{unreadNotificationCount}").Get("viewer").Raw)

	bo.Must("report(id:?, reason:SPAM)", "", site.Value("comment.pest"))
	resolved := admin.Must("resolveReport(id:?, uphold:true)", "report{reporterCount subject{id}}", site.Value("report.comment"))
	assert.JSONEq(t, `{"reporterCount":2,"subject":null}`, resolved.Get("report").Raw)
	requireACleanCheck(t, site.Site)
}

func TestRelease2ImagesAreKeptUntilTheyLoseTheirUse(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	ann, cy := site.Person("ann"), site.Person("cy")
	const setImages = "updateBlog(id:?, input:{imageUrls:?})"
	noodles, outside := site.Value("blog.noodles"), site.Value("blog.outside")

	assert.Equal(t, "INVALID input.imageUrls", ann.Try(setImages, "", noodles, []string{site.Value("image.deleted")}).Refusal())
	cy.Must(`updateProfile(input:{bio:"Still here.", avatarUrl:?})`, "", site.Value("image.outsideAvatar"))
	cy.Must(setImages, "", outside, []string{site.Value("image.fullAddress"), site.Value("image.outside")})
	cy.Must(setImages, "", outside, []string{site.Value("image.outside")})
	ann.Must(setImages, "", noodles, []string{site.Value("image.unused"), site.Value("image.avatar")})

	for _, name := range []string{"deleted", "gone", "doomed", "byAddress", "blog", "thumbnail"} {
		testkit.Eventually(t, "no image "+name, func() bool { return ann.Fetch(site.Value("image."+name)).Status == http.StatusNotFound })
	}
	assertImagesAreServed(t, site, "unused", "avatar")
}

func TestRelease2ImportsAreRecognised(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	types := site.Guest().Get("shopTypes{id name}").Raw
	assert.Regexp(t, `^0 added`, site.ImportShops(site.File("shops.csv")))
	assert.Regexp(t, `^0 added, 0 updated`, site.ImportShops(site.File("shops-without-ids.csv")))
	assert.Regexp(t, `^0 added, 0 updated`, site.ImportShops(site.File("shops-of-a-source.csv"), "--source", "hills"))

	// The files still give the old names of the renamed type and the merged one.
	site.Restart()
	assert.JSONEq(t, types, site.Guest().Get("shopTypes{id name}").Raw)
	requireACleanCheck(t, site.Site)
}

func TestRelease2WebhooksAreDeliveredWithTheirIDs(t *testing.T) {
	t.Parallel()
	const secret = "whsec_YSBzZWNyZXQgZm9yIHRoZSB1cGdyYWRlIHRlc3Q="
	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	var bodies sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // The server is stopping.
		}
		assert.NoError(t, verifier.Verify(body, request.Header))
		bodies.Store(request.Header.Get("webhook-id"), string(body))
	}))
	t.Cleanup(receiver.Close)
	site := testkit.StartRelease2(t, func(s *testkit.Settings) { s.WebhookURL, s.WebhookSecret = receiver.URL, secret })

	status, out, complaints := site.Command("resend-webhooks")
	require.Zero(t, status, complaints)
	assert.Equal(t, "messages queued for the servers to send: 1\n", out)

	messages := site.Webhooks()
	require.Greater(t, len(messages), 4)
	for _, message := range messages {
		var body any
		testkit.Eventually(t, message.Raw, func() bool {
			body, _ = bodies.Load(message.Get("id").Str)
			return body != nil
		})
		assert.JSONEq(t, message.Get("body").Raw, body.(string))
	}
}
