package search_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

func names(c *testkit.Client, arguments string, values ...any) []string {
	edges := c.Edges("shops("+arguments+", PAGE) EDGES", "", "node{name}", 2, values...)
	return slice.Map(edges, func(edge gjson.Result) string { return edge.Get("node.name").Str })
}

func rate(person *testkit.Client, shop string, stars int) {
	person.Must(`publishBlog(input:{title:"Visited", content:"Fine.", shopId:?, rating:?})`, "", shop, stars)
}

func TestTextIsFoundAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	for _, name := range []string{"CAFÉ Noir", "老北京涮肉", "北海渔村", "100% Juice", "a_b", "axb", `It's "5" \ six`, "Grøn’s", "麵館", "パン"} {
		admin.NewShop(name, food, 30, 120)
	}
	for text, want := range map[string][]string{
		"cafe": {"CAFÉ Noir"}, "ＣＡＦé": {"CAFÉ Noir"}, " noir ": {"CAFÉ Noir"},
		"北": {"老北京涮肉", "北海渔村"}, "北京": {"老北京涮肉"}, "京北": {},
		"gron's": {"Grøn’s"}, "面馆": {"麵館"}, "ハン": {},
		"%": {"100% Juice"}, "a_b": {"a_b"}, `'s "5" \`: {`It's "5" \ six`},
	} {
		assert.ElementsMatch(t, want, names(site.Guest(), "filter:{text:?}", text), text)
	}
}

func TestFiltersAndOrdersCombine(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, guest := site.Admin(), site.Guest()
	food, bars := admin.NewType("Food"), admin.NewType("Bars")
	add := func(name, shopType string, north float64, price int, stars ...int) {
		shop := admin.NewShop(name, shopType, 30+north/111_195, 120)
		admin.Must("updateShop(id:?, input:{averagePrice:?})", "", shop, price)
		for i, vote := range stars {
			rate(site.User(1+i), shop, vote)
		}
	}
	add("near", food, 100, 3000, 3, 3, 3)
	add("middle", bars, 900, 9000, 5)
	add("far", food, 4000, 1000, 4, 5)
	add("outside", food, 6000, 1000)

	const near = "near:{latitude:30, longitude:120}"
	for arguments, want := range map[string][]string{
		"filter:{}":            {"far", "middle", "outside", "near"},
		"orderBy:RATING":       {"middle", "far", "near", "outside"},
		"orderBy:RATING_COUNT": {"near", "far", "middle", "outside"},
		"orderBy:PRICE":        {"far", "outside", "near", "middle"},
		`filter:{query:"food", maxAveragePrice:1000}, orderBy:PRICE`:                                              {"far", "outside"},
		"filter:{bounds:{southWest:{latitude:30.005, longitude:119}, northEast:{latitude:30.04, longitude:121}}}": {"far", "middle"},
		"filter:{minRating:4.5}":                        {"far", "middle"},
		"filter:{maxAveragePrice:3000}":                 {"far", "outside", "near"},
		`filter:{typeId:"` + bars + `"}`:                {"middle"},
		`filter:{typeId:"none"}`:                        {},
		"filter:{" + near + "}":                         {"near", "middle", "far"},
		"filter:{" + near + ", radiusMeters:1000}":      {"near", "middle"},
		"filter:{" + near + "}, orderBy:RATING":         {"middle", "far", "near"},
		"filter:{" + near + `, text:"ar", minRating:4}`: {"far"},
		"filter:{" + near + `, typeId:"` + food + `"}`:  {"near", "far"},
	} {
		assert.Equal(t, want, append([]string{}, names(guest, arguments)...), arguments)
	}
	assert.InDelta(t, 100, guest.Get("shops(filter:{"+near+"}){edges{distanceMeters}}").Get("edges.0.distanceMeters").Float(), 0.5)
	for _, arguments := range []string{
		"orderBy:RELEVANCE", `filter:{query:"` + strings.Repeat("a", 101) + `"}`,
		"filter:{bounds:{southWest:{latitude:31, longitude:119}, northEast:{latitude:30, longitude:121}}}",
		"filter:{bounds:{southWest:{latitude:30, longitude:119}, northEast:{latitude:31, longitude:181}}}",
		"orderBy:DISTANCE", "filter:{radiusMeters:5}", "filter:{" + near + ", radiusMeters:50001}", `after:"x"`, "first:101",
	} {
		assert.Equal(t, "BAD_USER_INPUT", guest.Do("{shops("+arguments+"){edges{cursor}}}").Code(), arguments)
	}
}

func TestFortyShopsOnOneCoordinateAreEachListedOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	shops := make([]string, 40)
	for i := range shops {
		shops[i] = admin.NewShop(fmt.Sprint("Stall ", i), food, -37.8109, 144.96284)
	}
	for _, order := range []string{"DISTANCE", "RATING", "RATING_COUNT", "RELEVANCE", "RECOMMENDED", "PRICE"} {
		assert.ElementsMatch(t, shops, admin.IDs(`shops(filter:{query:"stall", near:{latitude:-37.81, longitude:144.96}}, orderBy:`+order+", PAGE) EDGES", "", 7))
	}
}

func TestANewMovedOrRetypedShopIsFoundAtOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food, bars := admin.NewType("Food"), admin.NewType("Bars")
	admin.NewShop("old", food, 30, 120)
	admin.NewShop("pub", bars, 30, 120)
	found := func(shopType string) []string {
		return names(site.Guest(), "filter:{typeId:?, near:{latitude:30, longitude:120}}", shopType)
	}

	shop := admin.NewShop("new", food, 30.001, 120)
	assert.Equal(t, []string{"old", "new"}, found(food))
	admin.Must("updateShop(id:?, input:{typeId:?})", "", shop, bars)
	assert.Equal(t, []string{"old"}, found(food))
	assert.Equal(t, []string{"pub", "new"}, found(bars))
	admin.Must("updateShop(id:?, input:{location:{latitude:31, longitude:120}})", "", shop)
	assert.Equal(t, []string{"pub"}, found(bars))
}

func TestTheEdgesOfTheMap(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	admin.NewShop("west of the line", food, -16.8, 179.999)
	admin.NewShop("east of the line", food, -16.8, -179.998)
	admin.NewShop("polar", food, -85.05, 10)
	assert.Equal(t, []string{"west of the line", "east of the line"}, names(admin, "filter:{near:{latitude:-16.8, longitude:180}}"))
	assert.Equal(t, []string{"polar"}, names(admin, "filter:{near:{latitude:-85.04, longitude:10.1}}"))
	assert.ElementsMatch(t, []string{"west of the line", "east of the line"},
		names(admin, "filter:{bounds:{southWest:{latitude:-90, longitude:170}, northEast:{latitude:90, longitude:-170}}}"))
}

func TestManyGoodRatingsAreRecommendedBeforeOnePerfectOne(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	proven, lucky := admin.NewShop("proven", food, 30, 120), admin.NewShop("lucky", food, 30, 120)
	admin.NewShop("unrated", food, 30, 120)
	for i, person := range site.Users(12) {
		rate(person, proven, min(4+i, 5))
	}
	rate(admin, lucky, 5)
	assert.Equal(t, []string{"proven", "lucky", "unrated"}, names(admin, "orderBy:RECOMMENDED"))
	assert.Equal(t, []string{"lucky", "proven", "unrated"}, names(admin, "orderBy:RATING"))
}

func TestAreaAndOpeningHoursNarrowASearch(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, guest := site.Admin(), site.Guest()
	food := admin.NewType("Food")
	for name, details := range map[string]string{
		"lunch":   `area:"West Lake", openHours:"11:30-14:00"`,
		"night":   `area:"West Lake North", openHours:"Fr 18:00-02:00"`,
		"unclear": `area:"west  lake", openHours:"most days"`,
	} {
		admin.Must("updateShop(id:?, input:{"+details+"})", "", admin.NewShop(name, food, 30, 120))
	}
	assert.ElementsMatch(t, []string{"lunch", "unclear"}, names(guest, `filter:{area:"WEST LAKE"}`))
	// The site is in Shanghai, and this is a Friday.
	assert.Equal(t, []string{"lunch"}, names(guest, `filter:{openAt:"2026-01-02T04:00:00Z"}`))
	assert.Equal(t, []string{"night"}, names(guest, `filter:{openAt:"2026-01-02T17:30:00Z"}`))
	assert.Empty(t, names(guest, `filter:{openAt:"2026-01-03T17:30:00Z"}`))
}

func TestAClosedShopLeavesSearchAndKeepsItsPage(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, guest, shop := site.Admin(), site.Guest(), site.Shop()
	require.Len(t, names(guest, "filter:{}"), 1)
	admin.Must(`updateShop(id:?, input:{closed:true, openHours:"24/7"})`, "", shop)
	assert.Empty(t, names(guest, `filter:{query:"noodle"}`))
	assert.JSONEq(t, `{"closed":true,"isOpen":false}`, guest.Get("shop(id:?){closed isOpen}", shop).Raw)
	site.Restart()
	assert.Empty(t, names(admin, "filter:{}"))
	admin.Must("updateShop(id:?, input:{closed:false})", "", shop)
	assert.Equal(t, []string{"Noodle House"}, names(guest, `filter:{query:"noodle"}`))
}
