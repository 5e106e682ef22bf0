package importer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

const (
	northTown = "id,name,type,lat,lng\n1,Lantern,Tea,39.9,116.4\n"
	southTown = "id,name,type,lat,lng\n1,Willow,Tea,30.25,120.16\n2,Heron,Tea,30.26,120.17\n"
)

func names(site *testkit.Site) []string {
	return testkit.Strings(site.Guest().Get("shops{edges{node{name}}}").Get("edges.#.node.name"))
}

func TestASecondTownsIDsOverwriteNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	north, south := save(t, northTown), save(t, southTown)
	site.ImportShops(north)

	_, out, complaints := site.Command("import", "shops", south)
	assert.Equal(t, "1 added, 0 updated, 0 unchanged, 1 skipped\n", out)
	assert.Regexp(t, `--source NAME.*line 2: id "1" of "Willow" is that of "Lantern", 11\d\d.\d km away`, complaints)

	assert.Contains(t, site.ImportShops(south, "--source", "south", "--dry-run"), "1 added, 0 updated, 1 unchanged")
	assert.Contains(t, site.ImportShops(south, "--source", "south"), "1 added, 0 updated, 1 unchanged")
	renamed := save(t, "id,name,type,lat,lng\n2,Grey Heron,Tea,30.26,120.17\n")
	assert.Contains(t, site.ImportShops(renamed, "--source", "south"), "0 added, 1 updated")
	assert.Contains(t, site.ImportShops(north), "1 unchanged")
	assert.ElementsMatch(t, []string{"Lantern", "Willow", "Grey Heron"}, names(site))
	assert.Empty(t, site.Differences(true))
}

func TestAnIDReachesNoNeighbourAndNoOtherBranch(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	site.ImportShops(save(t, northTown))
	for _, row := range []string{"1,Willow,Tea,39.901,116.4", "1,Lantern,Tea,30.25,120.16"} {
		_, out, _ := site.Command("import", "shops", save(t, "id,name,type,lat,lng\n"+row))
		assert.Equal(t, "0 added, 0 updated, 0 unchanged, 1 skipped\n", out, row)
	}
}

func TestAShopMayMoveOrBeReplacedOnPurpose(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	site.ImportShops(save(t, northTown))
	assert.Contains(t, site.ImportShops(save(t, "id,name,type,lat,lng\n1,Lantern,Tea,39.8,116.3\n")), "1 updated")
	assert.Contains(t, site.ImportShops(save(t, southTown), "--overwrite"), "1 added, 1 updated")
	assert.ElementsMatch(t, []string{"Willow", "Heron"}, names(site))
}

func TestAnIDIsTheSameWithADecimalPoint(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	site.ImportShops(save(t, northTown))
	assert.Contains(t, site.ImportShops(save(t, "id,name,type,lat,lng\n1.0,Lantern,Tea,39.9,116.4\n")), "1 unchanged")
	assert.Contains(t, site.ImportShops(save(t, northTown)), "1 unchanged")
}

func TestTheRightDatumMovesAShopThatWasImportedWithoutIt(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	file := save(t, "name,type,lat,lng\nLantern,Tea,39.91640428,116.4102445\n")
	site.ImportShops(file)
	assert.Contains(t, site.ImportShops(file, "--datum", "gcj-02"), "0 added, 1 updated")
	location := site.Guest().Get("shops{edges{node{location{latitude longitude}}}}").Get("edges.0.node.location")
	assert.InDelta(t, 39.915, location.Get("latitude").Num, 1e-7)
	assert.InDelta(t, 116.404, location.Get("longitude").Num, 1e-7)

	status, _, complaint := site.Command("import", "shops", file, "--datum", "mars")
	assert.NotZero(t, status)
	assert.Contains(t, complaint, "WGS84, GCJ02 or BD09")
}

// The keys are those that release 1 stored for these files. It read less of most of them.
func TestSourceKeysNeverChange(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	feature := func(members string) string {
		return `{"features":[{"geometry":{"type":"Point","coordinates":[120.16,30.25]},` + members + `}]}`
	}
	for key, content := range map[string]string{
		"file:a6e4cec66089c9abf74d718aec1835a9": "id,name,type,lat,lng\n7,A,Tea,30,120\n",
		"file:6731bc55d77fbff4a1c9a9c9996c7a59": "business_id,name,type,lat,lng,street,address1\n8,B,\"Tea, Cake\",30,120,Mill Lane,9 Mill Lane\n",
		"file:c674a13d4a7756e87d0ec0758f338480": feature(`"id":"node/5","properties":{"name":"C","amenity":"cafe"}`),
		"file:e6b3a1338adf7a6c675ab47466361bf8": feature(`"properties":{"name":"D","amenity":"cafe","addr:housenumber":"9","addr:street":"Mill Lane"}`),
		"file:ef288c95a22f2637a51e15634f3fbcd8": feature(`"properties":{"name":"E","amenity":"cafe","addr.housenumber":"9","addr.street":"Mill Lane"}`),
		"file:704941d6695219c8218d3aecc6343be2": feature(`"properties":{"name":"F","type":"Tea","address":{"street": "Mill Lane"},"shop":{"id":4}}`),
	} {
		require.Contains(t, site.ImportShops(save(t, content)), "1 added")
		assert.Equal(t, 1, site.Number(`SELECT count(*) FROM shop_sources WHERE key = $1`, key), content)
	}
}
