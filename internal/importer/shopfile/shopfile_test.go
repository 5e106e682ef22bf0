package shopfile_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/tandian/tandian/internal/importer/shopfile"
)

// read returns the file's rows, and the notes about it.
func read(content string, options shopfile.Options) (rows []shopfile.Row, notes string, err error) {
	options.Currency = shopfile.Currency{Code: "CNY", Digits: 2}
	options.Note = func(note string) { notes += note + "\n" }
	err = shopfile.Read(strings.NewReader(content), options, func(row shopfile.Row) error {
		rows = append(rows, row)
		return nil
	})
	return rows, notes, err
}

func readOne(t *testing.T, content string, options shopfile.Options) (shopfile.Row, string) {
	t.Helper()
	rows, notes, err := read(content, options)
	require.NoError(t, err, content)
	require.Len(t, rows, 1, content)
	return rows[0], notes
}

type sheet struct {
	name string
	rows [][]any
	// formats are number formats, by cell.
	formats map[string]string
}

func workbook(t *testing.T, sheets ...sheet) string {
	book := excelize.NewFile()
	require.NoError(t, book.SetSheetName("Sheet1", sheets[0].name))
	for _, s := range sheets {
		_, err := book.NewSheet(s.name)
		require.NoError(t, err)
		for i, row := range s.rows {
			require.NoError(t, book.SetSheetRow(s.name, fmt.Sprint("A", i+1), &row))
		}
		for cell, format := range s.formats {
			style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &format})
			require.NoError(t, err)
			require.NoError(t, book.SetCellStyle(s.name, cell, cell, style))
		}
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	return saved.String()
}

func TestEveryFormatGivesTheSameShop(t *testing.T) {
	t.Parallel()
	const (
		details = `"address":"9 Mill Lane","phone":"0571 555","website":"lantern.example"`
		plain   = `{"name":"Lantern","category":"tea room","lat":30.25,"lon":120.5,"tags":["green tea","cake"],` + details + `}`
		osmTags = `{"name":"Lantern","amenity":"tea_room","addr:housenumber":"9","addr:street":"Mill Lane",
			"contact:phone":"0571 555","website":"http://lantern.example","cuisine":"green_tea;cake"}`
		point   = `"geometry":{"type":"Point","coordinates":[120.5,30.25]}`
		columns = "name,type,address,tel,url,tags,"
		values  = `Lantern,tea room,9 Mill Lane,0571 555,lantern.example,"green tea, cake",`
	)
	for format, content := range map[string]string{
		"CSV":              columns + "lat,lng\n" + values + "30.25,120.5",
		"CSV with WKT":     columns + "the_geom\n" + values + "POINT (120.5 30.25)",
		"CSV with a pair":  columns + "location\n" + values + `"120.5,30.25"`,
		"an array":         "[" + plain + "]",
		"lines":            plain + "\n",
		"a wrapped array":  `{"total":1,"data":{"list":[` + plain + `]}}`,
		"a list of items":  `{"items":[{"name":"Scone"}],` + plain[1:],
		"GeoJSON":          `{"type":"FeatureCollection","features":[{"properties":` + osmTags + `,` + point + `}]}`,
		"nested OSM tags":  `{"properties":{"type":"node","tags":` + osmTags + `},` + point + `}`,
		"dotted OSM tags":  `{"properties":` + strings.ReplaceAll(osmTags, "addr:", "addr.") + `,` + point + `}`,
		"an Overpass node": `{"version":0.6,"elements":[{"type":"node","id":1,"lat":30.25,"lon":120.5,"tags":` + osmTags + `}]}`,
		"an Overpass way": `{"elements":[{"type":"node","id":2,"lat":1,"lon":2},
			{"type":"way","id":1,"center":{"lat":30.25,"lon":120.5},"nodes":[2],"tags":` + osmTags + `}]}`,
		"Overpass bounds": `{"elements":[{"type":"way","id":1,"bounds":{"minlat":30,"minlon":120,"maxlat":30.5,"maxlon":121},
			"tags":` + osmTags + `}]}`,
		"Overture": `{"properties":{"names":{"primary":"Lantern"},"brand":{"names":{"primary":"Other"}},
			"categories":{"primary":"tea_room","alternate":["green_tea","cake"]},"addresses":[{"freeform":"9 Mill Lane"}],
			"phones":["0571 555"],"websites":["http://lantern.example"]},` + point + `}`,
		"a nested position": `[{"name":"Lantern","type":"tea room","tags":"green tea|cake",
			"geometry":{"viewport":{"lat":1,"lng":2},"location":{"lat":30.25,"lng":120.5}},` + details + `}]`,
		"a workbook": workbook(t, sheet{name: "Shops", rows: [][]any{
			{"Our shops"}, {}, {"Name", "Type", "Address", "Phone", "Website", "Tags", "Lat", "Lng"},
			{"Lantern", "tea room", "9 Mill Lane", "0571 555", "lantern.example", "['green tea', 'cake']", 30.25, 120.5},
		}}),
	} {
		row, notes := readOne(t, content, shopfile.Options{})
		require.NoError(t, row.Problem, format)
		shop := row.Shop
		assert.Equal(t,
			[]any{"Lantern", "tea room", 30.25, 120.5, "9 Mill Lane", "0571 555", "http://lantern.example", []string{"green tea", "cake"}},
			[]any{
				shop.Name, shop.Type, shop.Latitude, shop.Longitude,
				shop.Address.OrZero(), shop.Phone.OrZero(), shop.Website.OrZero(), shop.Tags.OrZero(),
			}, format)
		assert.Empty(t, row.Remarks, format)
		assert.Regexp(t, `^columns: .*name="(?i:name)`, notes, format)
	}
}

func TestAPointInOneColumn(t *testing.T) {
	t.Parallel()
	readPoint := func(header, text string, order shopfile.PointOrder) shopfile.Row {
		content := "name\t" + header + "\nA\t" + text
		row, _ := readOne(t, content, shopfile.Options{Type: "Tea", PointOrder: order})
		return row
	}
	for _, text := range []string{
		"-30.5,120.25", "120.25, -30.5", "(-30.5, 120.25)", "[120.25,-30.5]", "-30,5; 120,25", "-30,5 120,25",
		"30.5 S 120.25 E", "30°30'S, 120°15'E", "point(120.25 -30.5)", "SRID=4326;POINT Z (120.25 -30.5 7)",
		"POLYGON ((120 -30, 120.5 -30, 120.5 -31, 120 -31, 120 -30))", `{"type":"Point","coordinates":[120.25,-30.5]}`,
	} {
		row := readPoint("location", text, "")
		require.NoError(t, row.Problem, text)
		assert.Equal(t, [2]float64{-30.5, 120.25}, [2]float64{row.Shop.Latitude, row.Shop.Longitude}, text)
	}
	for _, text := range []string{"120,16", "upstairs", "POINT EMPTY", "POLYGON (1)", "0.0,0.0", "1.5,2.5,3.5", "()"} {
		assert.Error(t, readPoint("location", text, "").Problem, text)
	}

	const eitherWay = "40.75, -73.5"
	assert.ErrorIs(t, readPoint("location", eitherWay, "").Problem, shopfile.ErrPointOrder)
	assert.Equal(t, 40.75, readPoint("location", eitherWay, shopfile.LatitudeFirst).Shop.Latitude)
	assert.Equal(t, 40.75, readPoint("Location (lat, long)", eitherWay, "").Shop.Latitude)
	assert.Equal(t, -73.5, readPoint("lng_lat", eitherWay, "").Shop.Latitude)
}

func TestNegativeDegreesAsAccountantsWriteThem(t *testing.T) {
	t.Parallel()
	row, _ := readOne(t, "name;type;lat;lng\nA;Tea;(30.5);70,25-", shopfile.Options{})
	require.NoError(t, row.Problem)
	assert.Equal(t, [2]float64{-30.5, -70.25}, [2]float64{row.Shop.Latitude, row.Shop.Longitude})
}

func TestWhatProgramsLeaveInValues(t *testing.T) {
	t.Parallel()
	row, _ := readOne(t, "name,type,lat,lng,phone,area,hours\n\x1b[1mLantern\x1b[0m\x00,Tea,30,120,555.0,Hill &amp; Dale,#REF!",
		shopfile.Options{})
	assert.Equal(t, []string{"Lantern", "555"}, []string{row.Shop.Name, row.Shop.Phone.OrZero()})
	assert.False(t, row.Shop.Hours.Set)
	assert.Equal(t, "Hill & Dale", row.Shop.Area.OrZero())
	assert.Contains(t, fmt.Sprint(row.Remarks), "hours is the spreadsheet error #REF!")

	_, _, err := read("// Our shops\n[\n{\"name\":\"Lantern\"}]", shopfile.Options{})
	assert.ErrorContains(t, err, "JSON seems to start on line 2")
}

func TestAListOfTypesGivesTheFirstAndTags(t *testing.T) {
	t.Parallel()
	for text, want := range map[string][]string{
		"Noodles, Dumplings":       {"Noodles", "Noodles", "Dumplings"},
		"餐饮服务;茶艺馆;茶艺馆":             {"餐饮服务", "餐饮服务", "茶艺馆"},
		"Wine, Beer & Cider; Bars": {"Wine, Beer & Cider", "Wine, Beer & Cider", "Bars"},
		"Inns, Taverns and Bars":   {"Inns, Taverns and Bars"},
		"Noodles (hot, cold)":      {"Noodles (hot, cold)"},
	} {
		content := fmt.Sprintf("name,type,lat,lng\nA,%q,30,120", text)
		row, _ := readOne(t, content, shopfile.Options{})
		assert.Equal(t, want, append([]string{row.Shop.Type}, row.Shop.Tags.OrZero()...))
		row, _ = readOne(t, content, shopfile.Options{Columns: map[string]string{"tags": ""}})
		assert.Equal(t, text, row.Shop.Type)
	}
}

func TestAWorkbookGivesWhatItsCellsMean(t *testing.T) {
	t.Parallel()
	header := []any{"id", "name", "type", "lat", "lng", "price", "phone"}
	content := workbook(t,
		sheet{name: "Read me", rows: [][]any{{"Shops are on the next sheet"}}},
		sheet{
			name: "North", rows: [][]any{header, {}, {7, "Lantern", "Tea", -30.25125, 120.16935, 1234.5, 571555}},
			formats: map[string]string{"A3": "000", "D3": "0.0;(0.0)", "E3": "0", "F3": "#,##0", "G3": "0000000"},
		},
		sheet{name: "South", rows: [][]any{header, {8, "Willow", "Tea", 22.5, 114.1}}})

	row, notes := readOne(t, content, shopfile.Options{})
	shop := row.Shop
	assert.Equal(t, []any{"row 3", "007", -30.25125, 120.16935, 123450, "0571555"},
		[]any{row.Place.String(), shop.Identity.ID, shop.Latitude, shop.Longitude, shop.Price.OrZero(), shop.Phone.OrZero()})
	assert.Contains(t, notes, `sheet: "North"; not read, unless named with --sheet: "Read me", "South"`)

	row, _ = readOne(t, content, shopfile.Options{Sheet: "south"})
	assert.Equal(t, "Willow", row.Shop.Name)
	_, _, err := read(content, shopfile.Options{Sheet: "West"})
	assert.ErrorContains(t, err, `the sheets are "Read me", "North", "South"`)
}

func TestAWorkbookThatUnpacksTooLargeIsRefusedUnread(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", UncompressedSize64: 1 << 30})
	require.NoError(t, err)
	require.NoError(t, archive.Close())
	_, _, err = read(packed.String(), shopfile.Options{})
	assert.ErrorContains(t, err, "unzip size exceeds")
}

func TestAWrappedListMayStartWithAShopThatHasNoLocation(t *testing.T) {
	t.Parallel()
	rows, _, err := read(`{"results":[{"name":"A"},{"name":"B","lat":30,"lng":120}]}`, shopfile.Options{Type: "Tea"})
	require.NoError(t, err)
	require.Len(t, rows, 2)
	assert.ErrorContains(t, rows[0].Problem, "no latitude")
	assert.Equal(t, "B", rows[1].Shop.Name)
}

func TestJSONThatGivesNoShopSaysWhy(t *testing.T) {
	t.Parallel()
	for content, cause := range map[string]string{
		`{"elements":[{"type":"way","id":1,"nodes":[2],"tags":{"name":"A"}}]}`: "out center",
		`[{"name":"A","north":30,"east":120}]`:                                 "--column",
		`{"features":[7]}`:                                                     "not a JSON object",
	} {
		row, _ := readOne(t, content, shopfile.Options{})
		assert.ErrorContains(t, row.Problem, cause)
	}

	options := shopfile.Options{Type: "Tea", Columns: map[string]string{"name": "sign.en", "area": "zone"}}
	row, notes := readOne(t, `[{"sign":{"en":"Lantern","zh":"灯笼"},"lat":30,"lng":120}]`, options)
	assert.Equal(t, "Lantern", row.Shop.Name)
	assert.Equal(t, `columns: name="sign.en", latitude="lat", longitude="lng"; not used: "sign.zh"
--column area: no object has the property "zone"
`, notes)
}
