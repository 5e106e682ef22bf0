package shop_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
)

const merge = "mergeShops(id:?, into:?)"

func twoShops(site *testkit.Site) (old, heir string) {
	admin := site.Admin()
	food := admin.NewType("Food")
	return admin.NewShop("Noodle House", food, 30, 120), admin.NewShop("Noodle House West", food, 30.0001, 120)
}

func TestAMergeMovesEverything(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	old, heir := twoShops(site)
	admin, ann, bo := site.Admin(), site.User(1), site.User(2)
	manager := site.Hire(3, "MANAGER", old)
	site.Hire(3, "CASHIER", heir)
	cashier := site.Hire(4, "CASHIER", old)
	cashier.Review(heir, 5)
	ann.Review(heir, 1)
	anns := ann.Review(old, 4)
	bo.Review(old, 1)
	bos := bo.Review(heir, 2)
	manager.Must(`replyAsShop(blogId:?, content:"Thanks")`, "", anns)
	voucher := manager.NewVoucher(old, 500, "")
	order := admin.Pay(ann.Buy(voucher))
	admin.Pay(bo.Buy(admin.NewVoucher(heir, 300, "")))
	for _, shop := range []string{old, heir} {
		ann.Must("saveShop(id:?)", "", shop)
		ann.Must("report(id:?, reason:SPAM)", "", shop)
	}
	bo.Must("saveShop(id:?)", "", old)
	bo.Must("report(id:?, reason:OTHER)", "", old)
	bo.Must(`suggestShopEdit(id:?, input:{phone:"123"})`, "", old)

	const page = `{closed mergedInto{id} ratingCounts soldCount isClaimed blogs{totalCount} staff{role} allVouchers{edges{cursor}}}`
	const summary = "[closed,mergedInto.id,ratingCounts,soldCount,blogs.totalCount,staff.#.role,allVouchers.edges.#]"
	assert.JSONEq(t, `[false,[0,1,0,1,0],2,5,["MANAGER","CASHIER"],2]`, admin.Must(merge, "shop"+page, old, heir).Get("shop").Get(summary).Raw)
	assert.JSONEq(t, fmt.Sprintf(`[true,%q,[0,0,0,0,0],0,0,[],0]`, heir), admin.Get("shop(id:?)"+page, old).Get(summary).Raw)
	assert.Equal(t, []string{bos, anns}, ann.IDs("shop(id:?){reviews(PAGE) EDGES}", "reviews", 5, heir))
	assert.Equal(t, "Thanks", ann.Get("blog(id:?){shopReply{content}}", anns).Get("shopReply.content").Str)
	assert.Equal(t, []string{heir}, ann.IDs("shops(PAGE) EDGES", "", 5))
	for _, saver := range []*testkit.Client{ann, bo} {
		assert.Equal(t, []string{heir}, saver.IDs("viewer{savedShops(PAGE) EDGES}", "savedShops", 5))
	}
	assert.JSONEq(t, fmt.Sprintf(`[[%q,2]]`, heir), admin.Get("reports{edges{node{subject{id} reporterCount}}}").Get("edges.#.node.[subject.id,reporterCount]").Raw)
	assert.Equal(t, heir, admin.Get("shopRequests{edges{node{shop{id}}}}").Get("edges.0.node.shop.id").Str)
	today := site.Site.Day(0)
	assert.EqualValues(t, 800, manager.Get("shop(id:?){sales(from:?, to:?){paid}}", heir, today, today).Get("sales.0.paid").Int())
	cashier.Must("redeemOrder(id:?, code:?)", "", order, ann.CodeOf(order))

	// Old links go on working, and nothing can be stranded again.
	assert.Equal(t, heir, ann.Get("blog(id:?){shop{id}}", ann.Review(old, 5)).Get("shop.id").Str)
	admin.Must(merge, "", old, heir)
	assert.Equal(t, "INVALID", admin.Try(merge, "", heir, old).Code())
	assert.Equal(t, "INVALID", admin.Try("updateShop(id:?, input:{closed:false})", "", old).Code())
	site.AwaitEvents()
	assert.Empty(t, site.Differences(false))
}

func TestMergingAClosedShopPutsNothingBackOnSale(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	old, heir := twoShops(site)
	admin := site.Admin()
	voucher := admin.NewVoucher(old, 500, "")
	site.User(1).Review(old, 3)
	buyer := site.User(2)
	paid := admin.Pay(buyer.Buy(voucher))
	site.Exec(`UPDATE shops SET closed = true WHERE id IN (SELECT shop_id FROM vouchers)`) // Its refunds have not begun.
	assert.Equal(t, []string{old}, admin.IDs("closedShops(PAGE) EDGES", "", 1))
	assert.Equal(t, "INVALID", admin.Try(merge, "", heir, old).Code())
	assert.EqualValues(t, 3, admin.Must(merge, "shop{averageRating}", old, heir).Get("shop.averageRating").Int())
	assert.Equal(t, "SALE_ENDED", site.User(1).Try("buyVoucher(id:?)", "", voucher).Code())
	testkit.Eventually(t, "the refund", func() bool { return buyer.StatusOf(paid) == "REFUND_DUE" })
	assert.Empty(t, admin.IDs("closedShops(PAGE) EDGES", "", 1))
}

func TestARequestToCloseADuplicateDoesNotCloseItsHeir(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	old, heir := twoShops(site)
	admin, diner := site.Admin(), site.User(1)
	request := diner.Must("suggestShopEdit(id:?, input:{closed:true})", "shopRequest{id}", old).Get("shopRequest.id").Str
	admin.Must(merge, "", old, heir)
	assert.Equal(t, "WRONG_STATUS", admin.Try("resolveShopRequest(id:?, approve:true)", "", request).Code())
	told := site.Notifications(diner, "kind shopRequest{status reason shop{closed}}")
	assert.JSONEq(t, `[{"kind":"REQUEST_RESOLVED",
		"shopRequest":{"status":"REJECTED","reason":"The shop was merged into another.","shop":{"closed":false}}}]`, told.Raw)
}

func TestOfTwoMergesInOppositeDirectionsOneWinsAndASaleGoesOn(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, buyers := site.Admin(), site.Users(60)
	shops := make([]string, 2)
	shops[0], shops[1] = twoShops(site)
	sales := lo.Map(shops, func(shop string, _ int) string { return admin.NewSale(shop, 40, -time.Minute, time.Hour) })
	paid := lo.Map(sales, func(sale string, _ int) string { return admin.Pay(admin.Win(sale)) })
	outcomes, rushes := make([]string, 2), make([]map[string]int, 2)
	testkit.AtOnce(4, func(i int) {
		if i < 2 {
			rushes[i] = testkit.Rush(buyers, sales[i])
		} else {
			outcomes[i-2] = admin.Try(merge, "", shops[i-2], shops[3-i]).Code()
		}
	})
	assert.ElementsMatch(t, []string{"", "INVALID"}, outcomes)
	site.AwaitEvents()
	for i := range sales {
		assert.Equal(t, 21, rushes[i]["SOLD_OUT"], rushes[i])
		assert.Equal(t, "PAID", admin.StatusOf(paid[i]))
	}
	assert.Equal(t, 80, site.LiveOrders())
	assert.Empty(t, site.Differences(false))
}

func TestImportingEitherFileAgainBringsNoDuplicateBack(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	var files []string
	for i, row := range []string{"Noodle House,Food,30,120", "Noodle House West,Food,30.0003,120", "Noodle House,Food,30.00001,120"} {
		files = append(files, filepath.Join(t.TempDir(), fmt.Sprint(i, ".csv")))
		require.NoError(t, os.WriteFile(files[i], []byte("name,type,latitude,longitude\n"+row+"\n"), 0o600))
	}
	site.ImportShops(files[0])
	site.ImportShops(files[1])
	pair := admin.Get("duplicateShops{edges{node{shop{id} other{id}}}}").Get("edges.0.node")
	admin.Must(merge, "", pair.Get("shop.id").Str, pair.Get("other.id").Str)
	// The third file is new, and knows the shop as the merged one was.
	for _, file := range files {
		site.ImportShops(file)
		assert.Equal(t, `["Noodle House West"]`, admin.Get("shops{edges{node{name}}}").Get("edges.#.node.name").Raw)
	}
	assert.Equal(t, 2, site.Number(`SELECT count(*) FROM shops`))
}

func TestMergingAHugeShopFailsNoOtherRequest(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	site := testkit.Start(t)
	old, heir := twoShops(site)
	count, diner := testkit.Size(10_000, 100_000), site.User(1)
	site.LoadBlogs(site.LoadUsers(1000, count))
	row := site.Row(ident.Shop, old)
	site.Exec(`UPDATE blogs SET shop_id = $1, rating = 4`, row)
	site.Exec(`INSERT INTO votes (shop_id, user_id, stars, counted, blog_id, reviewed_at) SELECT shop_id, author_id, 4, 4, id, score FROM blogs`)
	site.Exec(`UPDATE shops SET rating_count = $1::bigint, votes_of_4 = $1::bigint, rating_tenths = 40 * $1::bigint, rating_rank = 4000000 WHERE id = $2`, count, row)
	site.Exec(`ANALYZE`)
	voucher := site.Admin().NewVoucher(old, 0, "limitPerUser:1000000")

	began := time.Now()
	site.Admin().Must(merge, "", old, heir)
	for site.Number(`SELECT count(*) FROM blogs WHERE shop_id = $1`, row) > 0 {
		diner.Review(old, 5)
		diner.Buy(voucher)
		require.Len(t, diner.Get("shop(id:?){reviews{edges{cursor}}}", heir).Get("reviews.edges").Array(), 10)
		require.Less(t, time.Since(began), 20*time.Minute)
	}
	t.Logf("%d blogs moved in %s", count, time.Since(began))
	assert.EqualValues(t, count, diner.Get("shop(id:?){ratingCounts}", heir).Get("ratingCounts.3").Int())
	assert.Empty(t, site.Differences(false))
}
