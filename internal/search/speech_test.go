package search_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/search/lexicon"
	"github.com/tandian/tandian/internal/testkit"
)

func synonymsFile(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "synonyms.txt")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestEverydayQueries(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) {
		s.Synonyms = synonymsFile(t, "\ufeff# Drinks\r\n\r\n奶茶，饮品店\r\nKneipe Stube\r\n")
	})
	site.ImportShops(testkit.SharedFile(t, "cases/everyday-shops.csv"))
	admin := site.Admin()
	other := admin.NewType("Other")
	for _, name := range []string{"김치찌개 마을", "Smoke Barbecue", "3 Ravens", "青禾日本料理", "Best Of All"} {
		admin.NewShop(name, other, 30, 120)
	}
	for want, queries := range map[string][]string{
		"Ember Pizza":         {"best pizza near me", "ember pizza orchard", "14 orchard st", "pizzas", "where can I find a pizzeria"},
		"红枫火锅":                {"附近的火锅", "红枫火锅店", "附近的火锅店", "桂花路18号", "我想吃火锅"},
		"Saint Brigid Bakery": {"st brigid bakery", "St. Brigid", "bakeries", "weir rd"},
		"Seven Spoons":        {"7 spoons", "seven spoon"},
		"The Heron Pub":       {"pubs", "the heron"},
		"ラーメン白樺":              {"らーめん"},
		"김치찌개 마을":             {"김치찌ㄱ", "김치찍", "김치찌", "김치찌개 마으"},
		"小鹿茶铺":                {"奶茶", "附近的奶茶店"},
		"Möhnesee Stube":      {"kneipe"},
		"Smoke Barbecue":      {"bbq", "smoke BBQ"},
		"3 Ravens":            {"three ravens"},
		"青禾日本料理":              {"日料"},
		"Best Of All":         {"best", "best of all"},
	} {
		for _, query := range queries {
			found := site.Guest().Get("shops(filter:{query:?}){ignoredWords edges{node{name}}}", query)
			assert.Equal(t, []string{want}, testkit.Strings(found.Get("edges.#.node.name")), query)
			assert.Equal(t, "[]", found.Get("ignoredWords").Raw, query)
		}
	}
	for query, want := range map[string]string{
		"Candlelit ember pizza": `[["Ember Pizza"],["candlelit"]]`,
		"heron pub cafe":        `[["The Heron Pub"],["cafe"]]`,
		"embre xqzvw near me":   `[["Ember Pizza"],["xqzvw"]]`,
		"便宜实惠火锅":                `[["红枫火锅"],["便宜实惠"]]`,
		"the best xqzvw":        `[[],[]]`,
	} {
		found := site.Guest().Get("shops(filter:{query:?}){ignoredWords edges{node{name}}}", query)
		assert.Equal(t, want, found.Get("[edges.#.node.name,ignoredWords]").Raw, query)
	}
}

func TestABadFileOfSynonymsSaysWhy(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{"a, b\n奶茶\n": `line 2 has only "奶茶"`, "\xc4\xcc\xb2\xe8": "save it as UTF-8"} {
		_, err := lexicon.Read(synonymsFile(t, content))
		assert.ErrorContains(t, err, want)
	}
}

func TestDistanceRanksAndAnAddressComesAfterNamesAndTags(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	add := func(name string, north float64, details string) {
		admin.Must("updateShop(id:?, input:{"+details+"})", "", admin.NewShop(name, food, 30+north/111_195, 120))
	}
	add("On the street", 100, `address:"1 Thai Street"`)
	add("Tagged", 200, `tags:["Thai"]`)
	add("Thai Garden", 9_000, "")
	add("Thai", 150_000, "")
	add("Thai Far Away", 2_000_000, "")
	const near = "near:{latitude:30, longitude:120}"
	assert.Equal(t, []string{"Tagged", "Thai Garden", "Thai", "Thai Far Away", "On the street"}, names(site.Guest(), `filter:{query:"thai", `+near+`}`))
	assert.Equal(t, []string{"Tagged", "On the street"}, names(site.Guest(), `filter:{query:"thai", radiusMeters:5000, `+near+`}`))
	assert.Equal(t, []string{"On the street", "Tagged"}, names(site.Guest(), `filter:{`+near+`}`))
}

func TestHoursAsPeopleWriteThem(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	const fields = `shop{sunday:isOpen(at:"2026-03-01T12:00:00+08:00") tuesday:isOpen(at:"2026-03-03T12:00:00+08:00") weeklyHours{day opens closes}}`
	for text, want := range map[string]string{
		"Mo-Sa 08:30-19:00; Su,PH off": `[false,true,6,{"day":1,"opens":510,"closes":1140}]`,
		"周一至周日 10:00-22:00":            `[true,true,7,{"day":1,"opens":600,"closes":1320}]`,
		"Mon-Sat: 7 AM - 9 PM":         `[false,true,6,{"day":1,"opens":420,"closes":1260}]`,
		"8am-10pm":                     `[true,true,7,{"day":1,"opens":480,"closes":1320}]`,
		"9-5":                          `[null,null]`,
	} {
		changed := admin.Must("updateShop(id:?, input:{openHours:?})", fields, shop, text)
		assert.Equal(t, want, changed.Get("shop.[sunday,tuesday,weeklyHours.#,weeklyHours.0]").Raw, text)
	}
}
