package search_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestConcurrentWritersEachFindTheirShopAtOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	testkit.InParallel(40, 8, func(i int) {
		name := fmt.Sprint("Stall ", 100+i)
		shop := admin.NewShop(name, food, 30, 120)
		assert.Equal(t, []string{name}, best(admin, name, 10))
		admin.Must("updateShop(id:?, input:{name:?})", "", shop, fmt.Sprint("Kiosk ", 100+i))
		assert.Empty(t, names(admin, "filter:{text:?}", name))
	})
	assert.Len(t, best(admin, "kiosk", 100), 40)
}

func TestAnImportBesideTheServerIsFoundWhole(t *testing.T) {
	t.Parallel()
	const shops = 1200 // One statement does not catch up with so many.
	site := testkit.Start(t)
	var rows strings.Builder
	for i := range shops {
		fmt.Fprintf(&rows, "Stall %d,Food,30,120\n", i)
	}
	file := filepath.Join(t.TempDir(), "stalls.csv")
	require.NoError(t, os.WriteFile(file, []byte("name,type,lat,lng\n"+rows.String()), 0o600))
	site.ImportShops(file)
	assert.Len(t, site.Admin().IDs(`shops(filter:{query:"food stall"}, PAGE) EDGES`, "", 100), shops)
}

func TestARepairedRatingReachesSearch(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	site.Shop()
	site.Exec(`UPDATE shops SET rating_count = 1, rating_tenths = 50, rating_rank = 5000000`)
	site.Restart()
	require.Len(t, names(site.Admin(), "filter:{minRating:4}"), 1)
	site.Differences(true)
	assert.Empty(t, names(site.Admin(), "filter:{minRating:4}"))
}

func TestASearchThatFindsNothingReadsOneRow(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	site.Shop()
	require.Len(t, best(site.Admin(), "noodle", 10), 1)
	for _, filter := range []string{
		`query:"xqzvw"`, "maxAveragePrice:500", "near:{latitude:31, longitude:121}, radiusMeters:50000",
	} {
		cost := site.Measure(func() { assert.Empty(t, names(site.Guest(), "filter:{"+filter+"}")) })
		assert.Len(t, cost.SQL, 1, filter)
		assert.Equal(t, 1, cost.Matching("shop_clocks"), filter)
		assert.Zero(t, cost.Redis, filter)
	}
}

func TestTheShopsOfRelease1AreFoundAfterTheUpgrade(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease1(t)
	shops := site.Guest().Edges("shops(PAGE) EDGES", "", "node{name type{name}}", 100)
	require.Len(t, shops, site.Number(`SELECT count(*) FROM shops`))
	for _, shop := range shops {
		name := shop.Get("node.name").Str
		assert.Contains(t, best(site.Guest(), shop.Get("node.type.name").Str+" "+name, 5), name)
	}
}
