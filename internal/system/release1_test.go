package system

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestRelease1DataGivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease1(t)
	assertRecordedAnswers(t, site)
	assertImagesAreServed(t, site, "blog", "shop", "icon", "avatar", "unused")
	assertFeedCatchesUp(t, site, "noodles", "edited", "thai", "plain")
	requireACleanCheck(t, site.Site)
}

func TestRelease1DataTakesNewWrites(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease1(t)
	admin, ann, bo, cy := site.Person("admin"), site.Person("ann"), site.Person("bo"), site.Person("cy")
	assert.Equal(t, ann.ID, site.Guest().SignIn(testkit.Phone(1)).ID)
	assert.NotEmpty(t, site.Guest().SignIn(testkit.Phone(100)).ID)

	old := site.Value("blog.noodles")
	assert.EqualValues(t, 4, ann.Must("likeBlog(id:?)", "blog{likeCount}", old).Get("blog.likeCount").Int())
	assert.EqualValues(t, 3, bo.Must("unlikeBlog(id:?)", "blog{likeCount}", old).Get("blog.likeCount").Int())
	cy.Must(`addComment(input:{blogId:?, content:"Still good.", replyToId:?})`, "", old, site.Value("comment.first"))
	ann.Must("updateBlog(id:?, input:{imageUrls:?})", "", old, []string{site.Value("image.blog"), site.Value("image.avatar")})
	ann.Must("deleteBlog(id:?)", "", site.Value("blog.edited"))
	fresh := ann.Publish("After the upgrade")
	assert.NotEqual(t, site.Value("blog.deleted"), fresh)
	assert.Equal(t, []string{fresh, site.Value("blog.plain"), site.Value("blog.thai"), old}, bo.Feed(2))

	status := func(by *testkit.Client, call, name string) string {
		return by.Must(call, "order{status}", site.Value(name)).Get("order.status").Str
	}
	assert.Equal(t, "UNPAID", status(bo, "buyVoucher(id:?)", "voucher.ordinary"))
	assert.Equal(t, "UNPAID", status(ann, "seckillVoucher(id:?)", "voucher.flash"))
	assert.Equal(t, "PAID", status(admin, `confirmOrderPayment(id:?, reference:"new")`, "order.flash.UNPAID"))
	assert.Equal(t, "REDEEMED", status(admin, "redeemOrder(id:?)", "order.ordinary.PAID"))
	assert.Equal(t, "REFUNDED", status(admin, "refundOrder(id:?)", "order.flash.REFUND_DUE"))
	assert.Equal(t, "CANCELLED", status(cy, "cancelOrder(id:?)", "order.last"))
	assert.Equal(t, "UNPAID", status(bo, "seckillVoucher(id:?)", "voucher.soldOut"))
	reused := admin.Try(`confirmOrderPayment(id:?, reference:"pay-flash.PAID")`, "", site.Value("order.keyed"))
	assert.Equal(t, "INVALID reference", reused.Refusal())

	for _, file := range []string{"shops.csv", "shops-without-ids.csv"} {
		assert.Regexp(t, `^0 added`, site.ImportShops(site.File(file)), file)
	}
	assert.Len(t, admin.Get("shopTypes{id}").Array(), 6)
	requireACleanCheck(t, site.Site)
}

func TestRelease1StreaksGoOn(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease1(t)
	// The stored day recedes as time passes, so it is made yesterday.
	site.Exec(`UPDATE users SET checked_in_on = $1 WHERE checked_in_on = $2`, site.Site.Site.Day(-1), site.Value("day"))
	site.FlushRedis()
	assert.EqualValues(t, 2, site.Person("ann").Must("checkIn", "viewer{checkInStreak}").Get("viewer.checkInStreak").Int())
}
