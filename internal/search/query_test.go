package search_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

// best returns the names on the first page of a query.
func best(c *testkit.Client, query string, count int) []string {
	return testkit.Strings(c.Get("shops(filter:{query:?}, first:?){edges{node{name}}}", query, count).Get("edges.#.node.name"))
}

func TestAQueryFindsWhatPeopleMean(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, guest := site.Admin(), site.Guest()
	food := admin.NewType("Food")
	cases := map[string][]string{
		"McTavish’s Chop House": {
			"mctavish's", "MCTAVISHS", "mc tavish", "house mctavish", "chophouse", "mctavishschophouse", "chop ho",
			"mctavsih", "mctavush chop", "nctavish", "chop hose", "mctavishhouse",
		},
		"Rye & Thistle":   {"rye and thistle", "rye thistle", "rye&thistle", "ryeandthistle", "thistle rye", "rye an", "thisle"},
		"Plum and Pickle": {"plum & pickle", "plumpickle", "plum+pickle"},
		"Pier17 B.B.Q.":   {"pier 17", "bbq pier", "b b q"},
		"重庆江湖菜(运河店)":      {"江湖菜", "重慶 運河", "江湖菜运河店", "重庆运河", "chongqing", "jiang hu cai", "yunhe chongq", "cqjhc", "重庆 jianghu", "chongqnig"},
		"綠葉麵館":            {"绿叶", "面馆", "lvye", "luye mianguan"},
		"パン屋こむぎ":          {"パン", "ﾊﾟﾝ", "こむぎ パン"},
		"ハンコ堂":            {"ハン"},
		"ร้านปูม้า":       {"ปู", "ปูม้า"},
		"ร้านป้าศรี":      {"ป้า"},
		"Smørrebrød Łódź": {"smorrebrod lodz"},
		"Пельменная":      {"ПЕЛЬМ", "пельменая"},
	}
	for name := range cases {
		admin.NewShop(name, food, 30, 120)
	}
	for name, queries := range cases {
		for _, query := range queries {
			assert.Equal(t, []string{name}, best(guest, query, 10), query)
		}
	}
	for _, nonsense := range []string{"xqzvw", "?!", "湖江", "mctxvxsh", "tavish", "best xqzvw near me", "xqzvw wvzqx", "附近的魑魅魍魉"} {
		assert.Empty(t, best(guest, nonsense, 10), nonsense)
	}
	assert.Len(t, best(guest, " ", 100), len(cases), "an empty search box is no condition")
}

func TestExactBeatsNearAndNameBeatsTheRest(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, guest := site.Admin(), site.Guest()
	food := admin.NewType("Food")
	add := func(name string, north float64, details string) string {
		shop := admin.NewShop(name, food, 30+north/111_195, 120)
		admin.Must("updateShop(id:?, input:{"+details+"})", "", shop)
		return shop
	}
	add("Typo in a tag", 100, `tags:["harbur"]`)
	add("Harboor Inn", 200, "")
	add("Harbourside", 300, "")
	add("In the area", 400, `area:"Old Harbour"`)
	add("Tagged", 500, `tags:["fish", "harbour view"]`)
	admin.NewShop("Typed", admin.NewType("Harbour tours"), 30+600.0/111_195, 120)
	add("The Harbour Café", 700, "")
	rate(site.User(1), add("Harbour Grill", 800, ""), 4)
	add("Harbour", 900, "")

	const near = "near:{latitude:30, longitude:120}"
	assert.Equal(t,
		[]string{"Harbour", "The Harbour Café", "Harbour Grill", "In the area", "Tagged", "Typed", "Harbourside", "Harboor Inn", "Typo in a tag"},
		names(guest, `filter:{query:"harbour", `+near+`}`))
	assert.Equal(t, []string{"Harbour", "Harbour Grill", "The Harbour Café"}, best(guest, "harbour", 3), "with no distance, rating decides")
	assert.Equal(t, []string{"Typo in a tag", "Harboor Inn", "Harbourside"},
		names(guest, `filter:{query:"harbour", radiusMeters:350, `+near+`}, orderBy:DISTANCE`))
	assert.Equal(t, []string{"Tagged"}, best(guest, "food fish tagged", 10), "each word may be found in another place")
}

func TestTheSharedQueriesEachFindTheirShopAlone(t *testing.T) {
	t.Parallel()
	table, err := os.ReadFile(testkit.SharedFile(t, "cases/search-queries.tsv"))
	require.NoError(t, err)
	site := testkit.Start(t)
	site.ImportShops(testkit.SharedFile(t, "cases/search-shops.csv"))
	lines := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	require.Len(t, lines, 32)
	for _, line := range lines {
		query, want, _ := strings.Cut(line, "\t")
		assert.Equal(t, []string{want}, best(site.Guest(), query, 10), query)
	}
}
