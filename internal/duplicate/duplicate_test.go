package duplicate_test

import (
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/ent"
	"github.com/tandian/tandian/internal/shop"
	"github.com/tandian/tandian/internal/testkit"
)

func pairsOf(c *testkit.Client) []gjson.Result {
	return c.Edges("duplicateShops(PAGE) EDGES", "", "node{shop{name} other{name} distanceMeters}", 7)
}

func TestLikeNamesCloseTogetherArePairedUntilSomeoneDecides(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	at := func(name string, metersNorth float64) string {
		return admin.NewShop(name, food, 30+metersNorth/111_195, 120)
	}
	names := func() []string {
		return lo.Map(pairsOf(admin), func(edge gjson.Result, _ int) string {
			return edge.Get("node.shop.name").Str + "/" + edge.Get("node.other.name").Str
		})
	}
	joes, broadway, far := at("Joe's Pizza", 0), at("JOES PIZZA Broadway", 30), at("Joes Pizza", 100)
	at("Bar", 5)
	at("Barber", 6)
	at("外婆家", 10)
	branch := at("外婆家(湖滨店)", 20)
	assert.Equal(t, []string{"Joe's Pizza/JOES PIZZA Broadway", "外婆家/外婆家(湖滨店)"}, names())
	assert.InDelta(t, 30, pairsOf(admin)[0].Get("node.distanceMeters").Float(), 0.1)

	admin.Must("keepShopsApart(id:?, other:?)", "", broadway, joes)
	admin.Must("updateShop(id:?, input:{closed:true})", "", branch)
	admin.Must("updateShop(id:?, input:{location:{latitude:30.0004, longitude:120}})", "", far)
	admin.Must(`updateShop(id:?, input:{phone:"1"})`, "", joes)
	assert.Equal(t, []string{"Joe's Pizza/Joes Pizza", "JOES PIZZA Broadway/Joes Pizza"}, names())
	admin.Must("mergeShops(id:?, into:?)", "", joes, far)
	assert.Empty(t, names(), "what was said of a merged shop holds for its heir")
}

func TestTheSameNamePairsOfNewYorkAreFound(t *testing.T) {
	t.Parallel()
	file := testkit.SharedFile(t, "data/nyc-osm-restaurants.geojson")
	site := testkit.Start(t, testkit.OneInstance)
	site.ImportShops(file)
	rows, err := site.DB.Ent().Shop.Query().All(t.Context())
	require.NoError(t, err)
	var expected []string
	for _, same := range lo.GroupBy(rows, func(row *ent.Shop) string { return row.Name }) {
		for i, one := range same {
			for _, other := range same[:i] {
				if !one.Closed && !other.Closed && shop.LocationOf(one).MetersTo(shop.LocationOf(other)) <= 50 {
					expected = append(expected, one.Name)
				}
			}
		}
	}
	testkit.Eventually(t, "the comparison", func() bool { return site.Admin().Do("{duplicateShops{edges{cursor}}}").Code() == "" })
	pairs := pairsOf(site.Admin())
	found := lo.FilterMap(pairs, func(edge gjson.Result, _ int) (string, bool) {
		return edge.Get("node.shop.name").Str, edge.Get("node.shop.name").Str == edge.Get("node.other.name").Str
	})
	assert.ElementsMatch(t, expected, found)
	assert.Len(t, found, 26)
	assert.Less(t, len(pairs), 3*len(found))
}
