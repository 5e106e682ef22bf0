package rating_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func rate(by *testkit.Client, shop string, stars int) string {
	const call = `publishBlog(input:{title:"Lunch", content:"As it was.", shopId:?, rating:?})`
	return by.Must(call, "blog{id}", shop, stars).Get("blog.id").Str
}

// ratingOf is a shop's average, count and histogram, as a guest sees them.
func ratingOf(site *testkit.Site, shop string) string {
	return site.Guest().Get("shop(id:?){averageRating ratingCount ratingCounts}", shop).Get("@values").Raw
}

func TestAVoteCountsOnlyWhileGuestsCanSeeItsBlog(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, troll := site.Shop(), site.Admin(), site.User(1)
	const counted, unrated = "[1,1,[1,0,0,0,0]]", "[null,0,[0,0,0,0,0]]"
	rate(troll, shop, 1)
	require.Equal(t, counted, ratingOf(site, shop))

	admin.Must("suspendUser(id:?, until:?)", "", troll.ID, time.Now().Add(time.Hour))
	assert.Equal(t, unrated, ratingOf(site, shop))
	assert.Empty(t, site.Differences(false))
	admin.Must("suspendUser(id:?, until:null)", "", troll.ID)
	assert.Equal(t, counted, ratingOf(site, shop))

	admin.Must("suspendUser(id:?, until:?)", "", troll.ID, time.Now().Add(time.Hour))
	admin.Must("suspendUser(id:?, until:?)", "", troll.ID, time.Now().Add(2*time.Second))
	testkit.Eventually(t, "the suspension's end", func() bool { return ratingOf(site, shop) == counted })

	troll.Leave()
	assert.Equal(t, unrated, ratingOf(site, shop))
	site.AwaitEvents()
	assert.Empty(t, site.Differences(false))
}

func TestASuspensionReachesEveryShopThatOnePersonRated(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, critic := site.Admin(), site.User(1)
	food := admin.NewType("Food")
	for i := range 105 {
		rate(critic, admin.NewShop(fmt.Sprint("Stall ", i), food, 30, 120), 1)
	}
	admin.Must("suspendUser(id:?, until:?)", "", critic.ID, time.Now().Add(time.Hour))
	site.AwaitEvents()
	for _, edge := range admin.Edges("shops(PAGE) EDGES", "", "node{ratingCount}", 100) {
		assert.Zero(t, edge.Get("node.ratingCount").Int())
	}
}

func TestStaffNeverRateTheirOwnShop(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin := site.Shop(), site.Admin()
	const honest = "[3,1,[0,0,1,0,0]]"
	rate(site.User(1), shop, 3)

	before := site.User(2)
	rate(before, shop, 5)
	before.Must("joinShop(code:?)", "", admin.Must("inviteStaff(shopId:?, role:CASHIER)", "code", shop).Get("code").Str)
	assert.Equal(t, honest, ratingOf(site, shop), "rated before the job")

	during := site.Hire(3, "MANAGER", shop)
	during.Must("deleteBlog(id:?)", "", rate(during, shop, 5))
	rate(during, shop, 5)
	assert.Equal(t, honest, ratingOf(site, shop), "rated during the job")

	after := site.Hire(4, "CASHIER", shop)
	for _, person := range []*testkit.Client{before, during, after} {
		person.Must("removeStaff(shopId:?, userId:?)", "", shop, person.ID)
	}
	rate(after, shop, 5)
	assert.Equal(t, honest, ratingOf(site, shop), "rated after the job")

	after.Leave()
	site.AwaitEvents()
	rate(site.User(4), shop, 5)
	assert.Equal(t, honest, ratingOf(site, shop), "rated from a new account")

	rival := admin.NewShop("Across the road", admin.NewType("Bars"), 30, 120)
	rate(during, rival, 4)
	assert.Equal(t, "[4,1,[0,0,0,1,0]]", ratingOf(site, rival))
	assert.Empty(t, site.Differences(false))
}

func TestAClosedShopCannotBeRated(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, ann := site.Shop(), site.User(1)
	blog := rate(ann, shop, 4)
	site.Admin().Must("updateShop(id:?, input:{closed:true})", "", shop)

	assert.Equal(t, "INVALID input.rating", ann.Try(`publishBlog(input:{title:"A", content:"B", shopId:?, rating:1})`, "", shop).Refusal())
	assert.Equal(t, "INVALID input.rating", ann.Try(`updateBlog(id:?, input:{rating:1})`, "", blog).Refusal())
	ann.Must(`updateBlog(id:?, input:{title:"I miss it", rating:4})`, "", blog)
	ann.Must(`publishBlog(input:{title:"Goodbye", content:"B", shopId:?})`, "", shop)
	assert.Equal(t, "[4,1,[0,0,0,1,0]]", ratingOf(site, shop))
}

func TestByDefaultAnUnratedShopComesBeforeABadOne(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	bad, unrated, good := admin.NewShop("Bad", food, 30, 120), admin.NewShop("New", food, 30, 120), admin.NewShop("Good", food, 30, 120)
	rate(site.User(1), bad, 1)
	rate(site.User(1), good, 5)

	assert.Equal(t, []string{good, unrated, bad}, admin.IDs("shops(PAGE) EDGES", "", 2))
	assert.Equal(t, []string{good, unrated, bad}, admin.IDs("shops(PAGE, orderBy:RECOMMENDED) EDGES", "", 2))
	assert.Equal(t, []string{good, bad, unrated}, admin.IDs("shops(PAGE, orderBy:RATING) EDGES", "", 2))
}

func TestTheHistogramIsAStoredCount(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop := site.Shop()
	rate(site.User(1), shop, 2)
	cost := site.Measure(func() { assert.Equal(t, "[2,1,[0,1,0,0,0]]", ratingOf(site, shop)) })
	assert.Zero(t, cost.Matching("FROM blogs")+cost.Matching("FROM votes"))

	site.Exec(`UPDATE votes SET stars = 5, counted = 1`)
	assert.NotEmpty(t, site.Differences(true))
	assert.Empty(t, site.Differences(false))
	assert.Equal(t, "[2,1,[0,1,0,0,0]]", ratingOf(site, shop))
}

func TestRatingsAndEditsOfOneShopNeverDeadlock(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin := site.Shop(), site.Admin()
	photo := admin.Upload(testkit.OnePixelWebP()).Payload().Get("image.url").Str
	testkit.AtOnce(4, func(i int) {
		for round := range 8 {
			const review = `publishBlog(input:{title:"A", content:"B", shopId:?, rating:3, imageUrls:[?]})`
			if i == 0 {
				assert.Empty(t, admin.Try(`updateShop(id:?, input:{imageUrls:?})`, "", shop, []string{photo}[:round%2]).Code())
			} else {
				assert.Empty(t, admin.Try(review, "", shop, photo).Code())
			}
		}
	})
	assert.Equal(t, "[3,1,[0,0,1,0,0]]", ratingOf(site, shop))
}
