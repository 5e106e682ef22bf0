package shop_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestPhoneWebsiteAndTags(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	shown := func() string { return site.Guest().Get("shop(id:?){phone website tags}", shop).Raw }
	const bare = `{"phone":null,"website":null,"tags":[]}`
	assert.JSONEq(t, bare, shown())
	admin.Must(`updateShop(id:?, input:{phone:"0571-8888 0000", website:" https://noodles.example/ ", tags:["Café ", "cafe", "面"]})`, "", shop)
	assert.JSONEq(t, `{"phone":"0571-8888 0000","website":"https://noodles.example/","tags":["Café","面"]}`, shown())
	admin.Must(`updateShop(id:?, input:{phone:null, website:null, tags:null})`, "", shop)
	assert.JSONEq(t, bare, shown())

	for _, change := range []string{
		`website:"javascript:alert(1)"`, `website:"noodles.example"`, `website:"https://bank.example@noodles.example"`,
		`phone:"ask"`, `tags:[" "]`, `tags:[` + strings.Repeat(`"a" `, 21) + `]`, `closed:null`,
	} {
		field, _, _ := strings.Cut(change, ":")
		assert.Equal(t, "INVALID input."+field, admin.Try("updateShop(id:?, input:{"+change+"})", "", shop).Refusal(), change)
	}
}

func TestIsOpenFollowsTheSitesClocksAndNeverGuesses(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	for hours, want := range map[string]string{
		`"11:30-14:00,17:00-22:00"`: "true", `"Mo-Th 10:00-22:00"`: "false", `"10:00-22:00 in summer"`: "null", `null`: "null",
	} {
		admin.Must("updateShop(id:?, input:{openHours:"+hours+"})", "", shop)
		// It is Friday noon in Shanghai.
		assert.Equal(t, want, site.Guest().Get(`shop(id:?){isOpen(at:"2026-01-02T04:00:00Z")}`, shop).Get("isOpen").Raw, hours)
	}
	assert.True(t, admin.Must(`updateShop(id:?, input:{openHours:"24/7"})`, "shop{isOpen}", shop).Get("shop.isOpen").Bool())
}

func TestRatingCountsHoldEachPersonsLatestVote(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, ann, bo := site.Shop(), site.User(1), site.User(2)
	counts := func() string { return site.Guest().Get("shop(id:?){ratingCounts}", shop).Get("ratingCounts").Raw }
	assert.Equal(t, "[0,0,0,0,0]", counts())
	rate(ann, shop, 5)
	rate(bo, shop, 5)
	assert.Equal(t, "[0,0,0,0,2]", counts())
	second := rate(ann, shop, 1)
	assert.Equal(t, "[1,0,0,0,1]", counts())
	ann.Must("deleteBlog(id:?)", "", second)
	assert.Equal(t, "[0,0,0,0,2]", counts())
}

func TestAShopsBlogsCanBeListedByLikes(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, ann, bo := site.Shop(), site.User(1), site.User(2)
	once, twice, never := rate(ann, shop, 3), rate(ann, shop, 4), rate(ann, shop, 5)
	ann.Like(once)
	ann.Like(twice)
	bo.Like(twice)
	assert.Equal(t, []string{twice, once, never}, bo.IDs("shop(id:?){blogs(orderBy:MOST_LIKED, PAGE) EDGES}", "blogs", 1, shop))
	assert.Equal(t, []string{never, twice, once}, bo.IDs("shop(id:?){blogs(orderBy:null, PAGE) EDGES}", "blogs", 1, shop))
}

func TestSavedShopsArePrivateAndLatestFirst(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, ann := site.Admin(), site.User(1)
	food := admin.NewType("Food")
	first, second := admin.NewShop("first", food, 30, 120), admin.NewShop("second", food, 30, 120)
	saved := func(c *testkit.Client) []string { return c.IDs("viewer{savedShops(PAGE) EDGES}", "savedShops", 1) }
	for _, shop := range []string{first, second, first} {
		assert.True(t, ann.Must("saveShop(id:?)", "shop{isSaved}", shop).Get("shop.isSaved").Bool())
	}
	assert.Equal(t, []string{second, first}, saved(ann))
	assert.Empty(t, saved(admin))
	for _, other := range []*testkit.Client{admin, site.Guest()} {
		assert.Equal(t, "[false,false]", other.Get("shops{edges{node{isSaved}}}").Get("edges.#.node.isSaved").Raw)
	}
	for range 2 {
		assert.Equal(t, "false", ann.Must("unsaveShop(id:?)", "shop{isSaved}", second).Get("shop.isSaved").Raw)
	}
	admin.Must("updateShop(id:?, input:{closed:true})", "", first)
	assert.Equal(t, []string{first}, saved(ann))
	assert.Equal(t, "NOT_FOUND id", ann.Try(`saveShop(id:"none")`, "").Refusal())
}

func TestChineseDatumsGoInAndOut(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	const meter = 1e-5
	for _, datum := range []string{"GCJ02", "BD09"} {
		given := "{latitude:30.25, longitude:120.16, datum:" + datum + "}"
		stored := admin.Must("updateShop(id:?, input:{location:"+given+"})",
			"shop{gps:location{latitude longitude} same:location(datum:"+datum+"){latitude longitude}}", shop).Get("shop")
		assert.InDelta(t, 30.25, stored.Get("same.latitude").Float(), meter/10)
		assert.InDelta(t, 120.16, stored.Get("same.longitude").Float(), meter/10)
		assert.Less(t, stored.Get("gps.longitude").Float(), 120.16-300*meter, "GPS puts it further west")

		around := "{southWest:{latitude:30.2499, longitude:120.1599, datum:" + datum + "}, " +
			"northEast:{latitude:30.2501, longitude:120.1601, datum:" + datum + "}}"
		found := admin.Get("shops(filter:{near:" + given + ", radiusMeters:1, bounds:" + around + "}){edges{distanceMeters}}")
		assert.Equal(t, "[0]", found.Get("edges.#.distanceMeters").Raw)
	}
}
