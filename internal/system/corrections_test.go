package system

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestTheUpgradeCorrectsRelease2Ratings(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	rating := func() string {
		return site.Guest().Get("shop(id:?){averageRating ratingCounts}", site.Value("shop.rated")).Get("@values").Raw
	}
	assert.Equal(t, "[4,[0,0,0,1,0]]", rating())
	site.Person("admin").Must("suspendUser(id:?, until:null)", "", site.Value("user.suspended"))
	assert.Equal(t, "[2.5,[1,0,0,1,0]]", rating())
	requireACleanCheck(t, site.Site)
}

func TestTheUpgradeCorrectsRelease2Orders(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	admin, stranded := site.Person("admin"), site.Person("stranded")
	status := func(name string) string {
		return admin.Get("order(id:?){status}", site.Value("order."+name)).Get("status").Str
	}
	testkit.Eventually(t, "the buyer at the closed shop to be told", func() bool {
		return strings.Contains(stranded.Get("viewer{notifications{edges{node{orderStatus}}}}").Raw, "REFUND_DUE")
	})
	assert.Equal(t, "REFUND_DUE", status("closedShop"))
	assert.Equal(t, "UNPAID", status("closedShopUnpaid"))
	assert.Equal(t, "REFUNDED", status("freeRefundDue"))
	site.Person("refunder").Leave()

	assert.Equal(t, "PAID", status("free.3"), "what was claimed stands")
	assert.Equal(t, "LIMIT_REACHED", site.Person("hoarder").Try("buyVoucher(id:?)", "", site.Value("voucher.free")).Code())
	assert.Equal(t, "ALREADY_ORDERED", site.Person("winnerAgain").Try("seckillVoucher(id:?)", "", site.Value("voucher.won")).Code())

	const retitle = `updateVoucher(id:?, input:{title:"A radish"})`
	assert.Equal(t, "INVALID", admin.Try(retitle, "", site.Value("voucher.ordinary")).Code())
	admin.Must(retitle, "", site.Value("voucher.unordered"))
	requireACleanCheck(t, site.Site)
}
