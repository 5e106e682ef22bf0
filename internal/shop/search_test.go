package shop_test

import (
	"fmt"
	"math"
	"math/rand/v2"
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

// awaitMap searches until Redis, and not SQL, answers.
func awaitMap(t *testing.T, site *testkit.Site, search func()) {
	testkit.Eventually(t, "a map", func() bool { return site.Measure(search).Matching("latitude BETWEEN") == 0 })
}

func TestTextIsFoundAsPeopleTypeIt(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	for _, name := range []string{"CAFÉ Noir", "老北京涮肉", "北海渔村", "100% Juice", "a_b", "axb", `It's "5" \ six`} {
		admin.NewShop(name, food, 30, 120)
	}
	for text, want := range map[string][]string{
		"cafe": {"CAFÉ Noir"}, "ＣＡＦé": {"CAFÉ Noir"}, " noir ": {"CAFÉ Noir"},
		"北": {"老北京涮肉", "北海渔村"}, "北京": {"老北京涮肉"}, "京北": {},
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
		"filter:{}":                                     {"middle", "far", "near", "outside"},
		"orderBy:RATING_COUNT":                          {"near", "far", "middle", "outside"},
		"filter:{minRating:4.5}":                        {"middle", "far"},
		"filter:{maxAveragePrice:3000}":                 {"far", "near", "outside"},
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
	for _, arguments := range []string{"orderBy:DISTANCE", "filter:{radiusMeters:5}", "filter:{" + near + ", radiusMeters:50001}", `after:"x"`, "first:101"} {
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
	for _, order := range []string{"DISTANCE", "RATING", "RATING_COUNT", "DISTANCE"} {
		assert.ElementsMatch(t, shops, admin.IDs("shops(filter:{near:{latitude:-37.81, longitude:144.96}}, orderBy:"+order+", PAGE) EDGES", "", 7))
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
	warm := func() { awaitMap(t, site, func() { found(food); found(bars) }) }

	warm()
	shop := admin.NewShop("new", food, 30.001, 120)
	assert.Equal(t, []string{"old", "new"}, found(food))
	warm()
	admin.Must("updateShop(id:?, input:{typeId:?})", "", shop, bars)
	assert.Equal(t, []string{"old"}, found(food))
	assert.Equal(t, []string{"pub", "new"}, found(bars))
	warm()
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
	awaitMap(t, site, func() { names(admin, "filter:{near:{latitude:0, longitude:0}}") })
	assert.Equal(t, []string{"west of the line", "east of the line"}, names(admin, "filter:{near:{latitude:-16.8, longitude:180}}"))
	assert.Equal(t, []string{"polar"}, names(admin, "filter:{near:{latitude:-85.04, longitude:10.1}}"))
}

func TestNearbySearchesOnRealCitiesMatchBruteForce(t *testing.T) {
	t.Parallel()
	for file, city := range map[string]struct {
		shops int
		flags []string
	}{
		"melbourne-cafes.csv":         {2166, testkit.MelbourneColumns},
		"nyc-osm-restaurants.geojson": {3554, nil},
	} {
		t.Run(file, func(t *testing.T) {
			site := testkit.Start(t)
			site.ImportShops(testkit.SharedFile(t, "data/"+file), city.flags...)
			guest, random := site.Guest(), rand.New(rand.NewPCG(1, 2))
			shops := guest.Edges("shops(PAGE) EDGES", "", "node{id location{latitude longitude}}", 100)
			require.Len(t, shops, city.shops)
			ids, places := make([]string, len(shops)), make([][2]float64, len(shops))
			for i, shop := range shops {
				ids[i] = shop.Get("node.id").Str
				places[i] = [2]float64{shop.Get("node.location.latitude").Float(), shop.Get("node.location.longitude").Float()}
			}

			for i := range 100 {
				at, radius := places[random.IntN(len(places))], 50+random.IntN(500)
				if i%20 == 0 {
					radius = 50_000
				}
				at = [2]float64{at[0] + random.NormFloat64()/1000, at[1] + random.NormFloat64()/1000}
				unseen := map[string]float64{}
				for i, place := range places {
					unseen[ids[i]] = haversine(at, place)
				}
				last := 0.0
				for _, edge := range guest.Edges("shops(filter:{near:{latitude:?, longitude:?}, radiusMeters:?}, PAGE) EDGES",
					"", "distanceMeters node{id}", 100, at[0], at[1], radius) {
					id, meters := edge.Get("node.id").Str, edge.Get("distanceMeters").Float()
					require.InEpsilon(t, unseen[id], meters, 0.005)
					require.True(t, last-0.001 <= meters && meters <= float64(radius), "%v m after %v m", meters, last)
					last = meters
					delete(unseen, id)
				}
				for _, meters := range unseen {
					require.Greater(t, meters, float64(radius)*0.995, "a shop was missed")
				}
			}
			assert.NotEmpty(t, site.Keys("map:*"))
		})
	}
}

func haversine(a, b [2]float64) float64 {
	const radians, earth = math.Pi / 180, 6_371_000
	north, east := math.Sin((b[0]-a[0])*radians/2), math.Sin((b[1]-a[1])*radians/2)
	return 2 * earth * math.Asin(math.Sqrt(north*north+math.Cos(a[0]*radians)*math.Cos(b[0]*radians)*east*east))
}
