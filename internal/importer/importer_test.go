package importer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	entshop "github.com/tandian/tandian/ent/shop"
	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/testkit"
)

const clean = `name,type,address,latitude,longitude,price
面馆,美食,"1 Lake Road, West",30.25,120.16,19.99
Tea House,Tea,2 Hill Street,30.5,120.125,
`

func save(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "shops")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func shops(site *testkit.Site) string {
	return site.Guest().Get("shops{edges{node{name type{name} address area openHours location{latitude longitude} averagePrice}}}").Get("edges.#.node").Raw
}

func TestFilesAsPeopleSaveThemGiveTheSameShops(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	require.Equal(t, "2 added, 0 updated, 0 unchanged, 0 skipped\n", site.ImportShops(save(t, clean)))
	require.Contains(t, shops(site), `"averagePrice":1999`)
	_, rows, _ := strings.Cut(clean, "\n")
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(clean)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)

	for form, file := range map[string][]string{
		"again":        {clean},
		"BOM and CRLF": {"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n")},
		"semicolons":   {"name;type;address;latitude;longitude;price\n面馆;美食;1 Lake Road, West;30,25;120,16;19,99\nTea House;Tea;2 Hill Street;30,5;120,125;"},
		"tabs":         {"name\ttype\taddress\tlat\tlng\tprice\n面馆\t美食\t1 Lake Road, West\t30.25\t120.16\t¥19.99\n Tea House \tTea\t2 Hill Street\t30.5\t120.125\t\n"},
		"a title":      {"Our shops, 2026\n\n" + clean},
		"empty rows":   {strings.ReplaceAll(clean, "\n", "\n,,,,,\n\n")},
		"capitals":     {" NAME ,Category,Address,LAT,Lon,Price (CNY)\n" + rows},
		"Chinese":      {"名称,类型,地址,纬度,经度,人均\n" + rows},
		"other names":  {"Sign,type,address,N,longitude,price\n" + rows, "--column", "name=sign", "--column", "latitude=N"},
		"--type":       {strings.Replace(clean, ",Tea,", ",,", 1), "--type", "Tea"},
		"GBK":          {gbk, "--encoding", "gbk"},
		"UTF-16":       {utf16},
	} {
		assert.Equal(t, "0 added, 0 updated, 2 unchanged, 0 skipped\n", site.ImportShops(save(t, file[0]), file[1:]...), form)
	}

	status, _, complaint := site.Command("import", "shops", save(t, gbk))
	assert.Equal(t, 1, status)
	assert.Contains(t, complaint, "--encoding gbk")
}

func TestGeoJSONGivesPointsAndCentresWithOpenStreetMapTags(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	_, out, complaints := site.Command("import", "shops", save(t, `{"type":"FeatureCollection","features":[
{"type":"Feature","geometry":{"type":"Point","coordinates":[120.16,30.25]},
 "properties":{"name":"Point","amenity":"cafe","addr:housenumber":"5","addr:street":"Lake Road","opening_hours":"24/7"}},
{"type":"Feature","geometry":{"type":"Polygon","coordinates":[[[10,20],[12,20],[12,22],[10,22],[10,20]]]},"properties":{"name":"Hall","amenity":"cafe"}},
{"type":"Feature","geometry":{"type":"Point","coordinates":[1,2]},"properties":{"amenity":"cafe"}}]}`))

	assert.Equal(t, "2 added, 0 updated, 0 unchanged, 1 skipped\n", out)
	assert.Contains(t, complaints, "line 5 (feature 3): name")
	assert.JSONEq(t, `[
		{"name":"Hall","type":{"name":"cafe"},"address":null,"area":null,"openHours":null,"location":{"latitude":21,"longitude":11},"averagePrice":null},
		{"name":"Point","type":{"name":"cafe"},"address":"5 Lake Road","area":null,"openHours":"24/7","location":{"latitude":30.25,"longitude":120.16},"averagePrice":null}
	]`, shops(site))
}

func TestBadRowsAreNamedAndCostNoGoodOnes(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	status, out, complaints := site.Command("import", "shops", save(t, clean+`Swapped,Tea,,120.16,30.25,
,Tea,,30,120,
Nowhere,Tea,,,,
Tea House,Tea,2 Hill Street,30.5,120.125,
Last,Tea,,30,120,5
Adrift,Tea,,0,120,
`))
	assert.Zero(t, status)
	assert.Equal(t, "3 added, 0 updated, 0 unchanged, 5 skipped\n", out)
	for _, line := range []string{
		"line 4: latitude.*swapped", "line 5: name", "line 6: latitude is empty", "line 7: the same shop as line 3", "line 9: .*exactly 0",
	} {
		assert.Regexp(t, line, complaints)
	}
}

func TestAFileWithNoUsableRowFails(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	for content, cause := range map[string]string{
		"":                                "empty",
		"name,type,lat,lng\n":             "no usable row",
		"name,type,lat,lng\nA,B,north,1":  "no usable row",
		"name,type,place\nA,B,here":       "--column",
		"PK\x03\x04":                      "save the sheet as CSV",
		"\xd0\xcf\x11\xe0\xa1\xb1":        "Save it as .xlsx or CSV",
		"name,type,gps\nA,B,40.7 -73.9":   "--point-order",
		`{"type":"FeatureCollection","fe`: "JSON",
	} {
		status, _, complaint := site.Command("import", "shops", save(t, content))
		assert.Equal(t, 1, status, content)
		assert.Contains(t, complaint, cause)
	}
}

func TestAnIDUpdatesItsShopAndADryRunStoresNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	site.ImportShops(save(t, "id,name,type,lat,lng,area,hours\n7,Old,Tea,30,120,West,9-5\n"))
	before, changed := shops(site), save(t, "id,name,type,lat,lng,area\n7,New,Tea,30.0001,120,\n8,Other,Bar,30,120,\n")

	assert.Contains(t, site.ImportShops(changed, "--dry-run"), "1 added, 1 updated")
	assert.Equal(t, before, shops(site))
	assert.Equal(t, `[{"name":"Tea"}]`, site.Guest().Get("shopTypes{name}").Raw)

	assert.Contains(t, site.ImportShops(changed), "1 added, 1 updated")
	assert.Contains(t, shops(site), `"name":"New","type":{"name":"Tea"},"address":null,"area":null,"openHours":"9-5"`,
		"an empty cell clears, and a missing column keeps")
}

func TestAnUnusableValueCostsOnlyItselfAndOneLine(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	const header = "id,name,type,lat,lng,price,website,phone,cuisine,address\n"
	site.ImportShops(save(t, header+"1,Lantern,Tea,30,120,25,lantern.example,0571 555,green_tea;cake,9 Mill Lane\n"))

	status, out, complaints := site.Command("import", "shops", save(t, header+
		"1,Lantern,Tea,30,120,$$,javascript:alert(1),0571 555,green_tea;cake,"+strings.Repeat("long ", 100)+"\n"+
		"2,Willow,Tea,31,120,¥¥¥,,,,\n"+strings.Repeat("2,Willow,Tea,31,120,,,,,\n", 3)+"2,Heron,Tea,30,120,,,,,\n"))
	assert.Zero(t, status)
	assert.Equal(t, "1 added, 0 updated, 1 unchanged, 4 skipped\n", out)
	lines := []string{
		"columns: ", "skipped 3 rows with a shop that is in the file already. The first is line 4: the same shop as line 3",
		"switch it off with --column id=", `2 rows with an unusable price value, which was left out. The first is line 2: price "$$"`,
		"unusable address", "unusable website", "read line 2", "read line 3",
	}
	for _, line := range lines {
		assert.Contains(t, complaints, line)
	}
	assert.Equal(t, len(lines), strings.Count(complaints, "\n"), complaints)
	kept, err := site.DB.Ent().Shop.Query().Where(entshop.Name("Lantern")).Only(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []any{2500, "http://lantern.example", "0571 555", []string{"green tea", "cake"}},
		[]any{*kept.AveragePrice, *kept.Website, *kept.Phone, kept.Tags})
}

func TestAColumnCanBeSwitchedOff(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	file := save(t, "id,name,type,lat,lng,price\n1,Lantern,A1,30,120,2\n1,Willow,B2,31,120,3\n")
	_, out, complaints := site.Command("import", "shops", file, "--column", "id=", "--column", "price=", "--column", "type=", "--type", "Tea")
	assert.Contains(t, out, "2 added")
	assert.Contains(t, complaints, `not used: "id", "type", "price"`)
	assert.Equal(t, 2, strings.Count(shops(site), `"averagePrice":null`))
	assert.Equal(t, `[{"name":"Tea"}]`, site.Guest().Get("shopTypes{name}").Raw)
}

func TestADryRunDecidesNothingAndPricesHaveTheSitesDecimals(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(t.TempDir(), "data")
	importPrice := func(price string, flags ...string) string {
		var out strings.Builder
		args := []string{"import", "shops", save(t, "name,type,lat,lng,price\nA,Tea,10,-66,"+price), "--data-dir", folder}
		args = append(args, "--database-url=", "--redis-url=")
		require.Zero(t, app.Main(t.Context(), append(args, flags...), app.Console{Out: &out, Err: &out}), out.String())
		return out.String()
	}
	assert.Contains(t, importPrice("12", "--dry-run"), "1 added")
	assert.NoDirExists(t, folder)

	assert.NotContains(t, importPrice("VES 12.25", "--currency", "VES"), "unusable")
	assert.Contains(t, importPrice("12.26"), "1 updated")
}
