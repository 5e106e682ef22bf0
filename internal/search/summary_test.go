package search_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

func TestFacetsAndClustersAddUpToTheList(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, guest, random := site.Admin(), site.Guest(), rand.New(rand.NewPCG(5, 6))
	pick := func(list ...string) string { return list[random.IntN(len(list))] }
	types := []string{admin.NewType("Food"), admin.NewType("Drink")}
	for i := range 120 {
		shop := admin.Must(`createShop(input:{name:?, typeId:?, location:{latitude:?, longitude:?}, area:?, tags:?, averagePrice:?, openHours:?})`,
			"shop{id}", pick("Heron", "Plum", "Kiln")+pick(" Noodles", " Tavern"), pick(types...), 30+random.Float64()/10, 120+random.Float64()/10,
			pick("Old Town", "old town", "Quay"), []string{pick("Spicy", "spicy", "mild"), pick("garden", "late")}, random.IntN(100),
			pick("24/7", "Mo 01:00-02:00")).Get("shop.id").Str
		switch i % 10 {
		case 0, 1, 2:
			admin.NewVoucher(shop, 100, "")
		case 3:
			rate(site.User(1), shop, 1+random.IntN(5))
		case 4:
			admin.Must("updateShop(id:?, input:{closed:true})", "", shop)
		}
	}
	listed := 0
	for range 60 {
		conditions := []string{
			pick(`query:"heron"`, `query:"plum xqzvw"`, `query:"best taverns"`), `text:"oodl"`, `area:"OLD TOWN"`, `tags:["SPICY", "late"]`,
			fmt.Sprintf(`typeId:%q`, types[0]), `near:{latitude:30.03, longitude:120.03}`, `maxAveragePrice:60`, `minRating:2`,
			`openAt:"2026-03-03T12:00:00Z"`, pick(`hasVouchers:true`, `hasVouchers:false`),
		}
		filter := fmt.Sprintf("filter:{bounds:{southWest:{latitude:%v, longitude:120.01}, northEast:{latitude:30.09, longitude:%s}}, %s}",
			29.95+random.Float64()/10, pick("120.08", "125", "-170"),
			strings.Join(lo.Filter(conditions, func(string, int) bool { return random.IntN(5) == 0 }), ", "))
		shops := guest.Edges("shops("+filter+", PAGE) EDGES", "", "node{id area tags type{id} vouchers{edges{cursor}}}", 50)
		listed += len(shops)

		want := map[string]int64{}
		for _, shop := range shops {
			for _, value := range append(testkit.Strings(shop.Get("node.tags")), shop.Get("node.area").Str, shop.Get("node.type.id").Str) {
				want[strings.ToLower(value)]++
			}
			if strings.Contains(filter, "hasVouchers") {
				assert.Equal(t, strings.Contains(filter, "hasVouchers:true"), shop.Get("node.vouchers.edges.0").Exists(), filter)
			}
		}
		facets, got := guest.Get("shopFacets("+filter+"){totalCount types{count type{id}} tags{value count} areas{value count}}"), map[string]int64{}
		for _, facet := range facets.Get("[types,tags,areas].@flatten").Array() {
			got[strings.ToLower(facet.Get("value").Str+facet.Get("type.id").Str)] = facet.Get("count").Int()
		}
		require.Equal(t, want, got, filter)
		require.EqualValues(t, len(shops), facets.Get("totalCount").Int(), filter)

		clusters := guest.Get("shopClusters(" + filter + "){count shop{id}}").Array()
		require.EqualValues(t, len(shops), lo.SumBy(clusters, func(c gjson.Result) int64 { return c.Get("count").Int() }), filter)
		for _, cluster := range clusters {
			require.Equal(t, cluster.Get("count").Int() == 1, cluster.Get("shop.id").Exists(), filter)
		}
	}
	assert.Greater(t, listed, 600)
	assert.Equal(t, "BAD_USER_INPUT", guest.Do("{shopClusters(filter:{}){count}}").Code())
}

func TestHasVouchersFollowsEachChange(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	count := func() int64 {
		return admin.Get("shopFacets(filter:{hasVouchers:true}){totalCount}").Get("totalCount").Int()
	}
	assert.Zero(t, count())
	voucher := admin.NewVoucher(shop, 100, "")
	assert.EqualValues(t, 1, count())
	const deals = "vouchers(filter:{near:{latitude:?, longitude:?}}){edges{distanceMeters}}"
	at := admin.Get("shop(id:?){location{latitude longitude}}", shop).Get("location")
	assert.InDelta(t, 1112, admin.Get(deals, at.Get("latitude").Float()+0.01, at.Get("longitude").Float()).Get("edges.0.distanceMeters").Float(), 1)
	admin.Must("updateVoucher(id:?, input:{onSale:false})", "", voucher)
	assert.Zero(t, count())
	admin.NewSale(shop, 1, -time.Minute, 2*time.Second)
	assert.EqualValues(t, 1, count())
	testkit.Eventually(t, "the sale's end", func() bool { return count() == 0 })
}
