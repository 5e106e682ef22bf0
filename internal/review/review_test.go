package review_test

import (
	"fmt"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

func reviewsOf(c *testkit.Client, shop, filter string) []string {
	return c.IDs("shop(id:?){reviews(filter:{"+filter+"}, PAGE) EDGES}", "reviews", 2, shop)
}

func TestAShopShowsOneReviewForEachPerson(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, guest, ann, bo, angry := site.Shop(), site.Guest(), site.User(1), site.User(2), site.User(3)
	anns, bos := ann.Review(shop, 5, ann.UploadPixel()), bo.Review(shop, 4)
	var rants []string
	for range 10 {
		rants = append(rants, angry.Review(shop, 1))
	}
	ann.Must(`publishBlog(input:{title:"Unrated", content:"B", shopId:?})`, "", shop)
	cashier := site.Hire(4, "CASHIER", shop)
	puff := cashier.Review(shop, 5)

	assert.Equal(t, []string{rants[9], bos, anns}, reviewsOf(guest, shop, ""))
	assert.Equal(t, []string{anns}, reviewsOf(guest, shop, "rating:5"))
	assert.Equal(t, []string{anns}, reviewsOf(guest, shop, "withImages:true"))
	assert.Empty(t, reviewsOf(guest, shop, "rating:4, withImages:true"))
	assert.Equal(t, "[3,3]", guest.Get("shop(id:?){ratingCount reviews{totalCount}}", shop).Get("[ratingCount,reviews.totalCount]").Raw)
	assert.Equal(t, "BAD_USER_INPUT", guest.Do("{shop(id:?){reviews(filter:{rating:6}){totalCount}}}", shop).Code())
	for person, own := range map[*testkit.Client]string{guest: "", ann: anns, angry: rants[9], cashier: puff} {
		assert.Equal(t, own, person.Get("shop(id:?){myReview{id}}", shop).Get("myReview.id").Str)
	}

	angry.Must("deleteBlog(id:?)", "", rants[9])
	ann.Must("updateBlog(id:?, input:{imageUrls:[]})", "", anns)
	bo.Must("updateBlog(id:?, input:{rating:null})", "", bos)
	assert.Equal(t, []string{rants[8], anns}, reviewsOf(guest, shop, ""))
	assert.Empty(t, reviewsOf(guest, shop, "withImages:true"))
	assert.Empty(t, site.Differences(false))

	site.Exec(`UPDATE votes SET blog_id = 0 WHERE user_id = $1`, ann.Row)
	assert.Contains(t, site.Differences(true), "does not describe their latest rated blog")
	assert.Equal(t, []string{rants[8], anns}, reviewsOf(guest, shop, ""))
}

func TestABlogSaysWhetherItsAuthorCameOrWorksThere(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop, diner, buyer := site.Admin(), site.Shop(), site.User(1), site.User(2)
	voucher := admin.NewVoucher(shop, 500, "")
	admin.Must("redeemOrder(id:?)", "", admin.Pay(diner.Buy(voucher)))
	admin.Pay(buyer.Buy(voucher))
	former := site.Hire(3, "CASHIER", shop)
	former.Must("removeStaff(shopId:?, userId:?)", "", shop, former.ID)
	for _, person := range []*testkit.Client{diner, buyer, former} {
		person.Review(shop, 5)
	}
	diner.Publish("About no shop")
	assert.Equal(t, "[[false,false],[false,true],[false,false],[true,false]]",
		site.Guest().Get("latestBlogs{edges{node{isVerifiedVisit isByStaff}}}").Get("edges.#.node.[isVerifiedVisit,isByStaff]").Raw)
}

func TestAShopAnswersAReviewWhoeverBlocksWhom(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.BlockedWords(t, "scam"))
	shop, diner := site.Shop(), site.User(1)
	manager, cashier := site.Hire(2, "MANAGER", shop), site.Hire(3, "CASHIER", shop)
	diner.Review(shop, 2)
	site.AwaitEvents()
	blog := diner.Review(shop, 1)
	assert.JSONEq(t, fmt.Sprintf(`[["SHOP_REVIEWED",%q]]`, diner.ID), site.Notifications(manager, "kind actors{id}").Get("#.[kind,actors.0.id]").Raw)
	assert.Empty(t, site.Notifications(cashier, "kind").Array())

	diner.Must("blockUser(id:?)", "", manager.ID)
	diner.Must("blockUser(id:?)", "", cashier.ID)
	assert.Equal(t, []string{blog}, reviewsOf(manager, shop, ""))
	assert.Empty(t, reviewsOf(cashier, shop, ""))
	reply := func(content any) testkit.Answer {
		return manager.Try("replyAsShop(blogId:?, content:?)", "blog{shopReply{id content editedAt}}", blog, content)
	}
	assert.Equal(t, "INVALID", reply("This is a scam").Code())
	assert.Equal(t, "INVALID", reply(" ").Code())
	first := reply("Sorry").Payload().Get("blog.shopReply")
	assert.Equal(t, `["Sorry",null]`, first.Get("[content,editedAt]").Raw)
	edited := reply("Very sorry").Payload().Get("blog.shopReply")
	assert.Equal(t, first.Get("id").Str, edited.Get("id").Str)
	assert.NotEmpty(t, edited.Get("editedAt").Str)
	assert.JSONEq(t, `[{"kind":"SHOP_REPLIED","actors":[],"blog":{"shopReply":{"content":"Very sorry"}}}]`,
		site.Notifications(diner, "kind actors{id} blog{shopReply{content}}").Raw)
	assert.Equal(t, "NOT_FOUND", diner.Try("deleteComment(id:?)", "", first.Get("id").Str).Code())
	assert.Equal(t, "null", reply(nil).Payload().Get("blog.shopReply").Raw)
}

func TestABlogMovesToAnotherShopWithItsRating(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, wrong, diner := site.Admin(), site.Shop(), site.User(1)
	right := admin.NewShop("Next door", admin.Get("shopTypes{id}").Get("0.id").Str, 30, 120)
	earlier, blog := diner.Review(wrong, 5), diner.Review(wrong, 2)
	admin.Must(`replyAsShop(blogId:?, content:"Not us")`, "", blog)
	rating := func(shop string) string { return diner.Get("shop(id:?){averageRating}", shop).Get("averageRating").Raw }

	assert.Equal(t, "INVALID", diner.Try("updateBlog(id:?, input:{shopId:null})", "", blog).Code(), "its rating needs a shop")
	assert.Equal(t, "null", diner.Must("updateBlog(id:?, input:{shopId:?})", "blog{shopReply{id}}", blog, right).Get("blog.shopReply").Raw)
	assert.Equal(t, []string{"5", "2"}, []string{rating(wrong), rating(right)})
	assert.Equal(t, []string{earlier}, reviewsOf(diner, wrong, ""))
	diner.Must("updateBlog(id:?, input:{shopId:null, rating:null})", "", blog)
	assert.Equal(t, "null", rating(right))

	back := diner.Must("updateBlog(id:?, input:{shopId:?, rating:1})", "blog{shopReply{content}}", blog, wrong)
	assert.Equal(t, "Not us", back.Get("blog.shopReply.content").Str, "its author cannot be rid of a reply")
	diner.Must("updateBlog(id:?, input:{shopId:?})", "", blog, right)
	answered := admin.Must(`replyAsShop(blogId:?, content:"Sorry")`, "blog{shopReply{content editedAt}}", blog)
	assert.JSONEq(t, `{"content":"Sorry","editedAt":null}`, answered.Get("blog.shopReply").Raw)
	assert.Empty(t, site.Differences(false))
}

func TestAShopsPhotosAndCoverComeFromItsBlogs(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop, diner := site.Admin(), site.Shop(), site.User(1)
	cover := func() string { return site.Guest().Get("shop(id:?){coverImage{url}}", shop).Get("coverImage.url").Str }
	assert.Empty(t, cover())
	var newestFirst, blogs []string
	for blog, count := range []int{3, 1, 0, 4, 2} {
		photos := lo.Times(count, func(i int) string { return diner.UploadPhoto(10*blog + i) })
		newestFirst, blogs = append(photos, newestFirst...), append(blogs, diner.Review(shop, 4, photos...))
	}
	for size := 1; size <= 11; size++ {
		edges := site.Guest().Edges("shop(id:?){photos(PAGE) EDGES}", "photos", "node{url}", size, shop)
		assert.Equal(t, newestFirst, lo.Map(edges, func(edge gjson.Result, _ int) string { return edge.Get("node.url").Str }), size)
	}
	assert.Equal(t, newestFirst[0], cover())
	site.User(2).Like(blogs[0])
	assert.Equal(t, newestFirst[7], cover())
	own := admin.UploadPhoto(99)
	admin.Must("updateShop(id:?, input:{imageUrls:[?]})", "", shop, own)
	assert.Equal(t, own, cover())
}
