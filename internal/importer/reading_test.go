package importer_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/tandian/tandian/internal/testkit"
)

func TestUsualFilesNeedNoFlag(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	feature := func(properties string) string {
		return `{"features":[{"geometry":{"type":"Point","coordinates":[7.5,46.5]},"properties":{` + properties + `}}]}`
	}
	for _, c := range []struct{ name, file, fields, want string }{
		{
			"Sundial", `[{"name":"Sundial","type":"Tea","lat":30,"lng":120,"hours":{"Wednesday":"8:0-16:30","Monday":"9:0-17:0"}}]`,
			"openHours", `{"openHours":"Mo 09:00-17:00; We 08:00-16:30"}`,
		},
		{
			"Hourglass", `[{"name":"Hourglass","type":"Tea","lat":30,"lng":120,
				"hours":[{"day":"Fri","open":"11:00","close":"14:00"},{"day":"Fri","open":"18:00","close":"22:00"}]}]`,
			"openHours", `{"openHours":"Fr 11:00-14:00,18:00-22:00"}`,
		},
		{
			"Clover", "url,name,type,lat,lng,website_url\nhttps://guide.example/7,Clover,Tea,30,120,https://clover.example\n",
			"website", `{"website":"https://clover.example"}`,
		},
		{"Listed", "url,name,type,lat,lng\nhttps://www.yelp.com/biz/listed,Listed,Tea,30,120\n", "website", `{"website":null}`},
		{
			"Twirl", "name,type,lat,lng\nTwirl,Dining > Sweets > Churros,30,120\n",
			"type{name} tags", `{"type":{"name":"Churros"},"tags":["Dining","Sweets","Churros"]}`,
		},
		{"Steep", "name,type,lat,lng\nSteep,TEA.,30,120\n", "type{name}", `{"type":{"name":"Tea"}}`},
		{
			"Salt & Sage", "name,type,lat,lng,address\n<b>Salt</b> &amp; Sage,Tea,30,120,Unit 2<br>Quay&region;\n",
			"address", `{"address":"Unit 2 Quay&region;"}`,
		},
		{"Bar <Tapas> & Co", "name,type,lat,lng\nBar <Tapas> &amp; Co,Tea,30,120\n", "type{name}", `{"type":{"name":"Tea"}}`},
		{
			"月見そば", "店舗名,ジャンル,所在地,電話番号,緯度,経度\n月見そば,そば,見本町4-5,00-1111-2222,35.5,139.5\n",
			"type{name} address phone", `{"type":{"name":"そば"},"address":"見本町4-5","phone":"00-1111-2222"}`,
		},
		{
			"Tanne", feature(`"name":"Tanne","shop":"bakery","addr:street_address":"Probegasse 2"`),
			"type{name} address", `{"type":{"name":"bakery"},"address":"Probegasse 2"}`,
		},
		{
			"Arve", feature(`"names":{"common":[{"value":"Arve","language":"local"}]},"categories":{"main":"wine_bar"}`),
			"type{name}", `{"type":{"name":"wine bar"}}`,
		},
		{
			"달빛국수", `{"documents":[{"id":"41","place_name":"달빛국수","category_name":"음식점 > 국수","road_address_name":"",
				"address_name":"보기동 12","phone":"02-000-0000","place_url":"http://place.map.kakao.com/41","x":"127.25","y":"37.5"}]}`,
			"type{name} address phone website", `{"type":{"name":"국수"},"address":"보기동 12","phone":"02-000-0000","website":null}`,
		},
		{
			"별빛만두", `{"items":[{"title":"별빛<b>만두</b>","category":"한식>만두","address":"보기동 3","mapx":"1272500000","mapy":"375000000"}]}`,
			"address location{latitude longitude}", `{"address":"보기동 3","location":{"latitude":37.5,"longitude":127.25}}`,
		},
		{
			"구름김밥", "상호명,상권업종소분류명,지번주소,도로명주소,경도,위도\n구름김밥,김밥,보기동 5,보기로 9,127.25,37.5\n",
			"type{name} address", `{"type":{"name":"김밥"},"address":"보기로 9"}`,
		},
	} {
		require.Contains(t, site.ImportShops(save(t, c.file)), "1 added", c.name)
		assert.JSONEq(t, c.want, fieldsOf(site, idOf(site, c.name), c.fields), c.name)
	}
}

func TestEveryShopOfAListUnderAnyNameIsRead(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	const list = `{"page":{"size":3},"outlets":[
		{"sign":"Alpha","at":{"n":30.1,"e":120}},{"sign":"Beta","at":{"n":30.2,"e":120}},{"sign":"Gamma","at":{"n":30.3,"e":120}}]}`
	for _, content := range []string{list, `{"data":` + list + `}`, "[" + list + "]"} {
		for _, prefix := range []string{"outlets.", ""} {
			out := site.ImportShops(save(t, content), "--dry-run", "--type", "Tea",
				"--column", "name="+prefix+"sign", "--column", "latitude="+prefix+"at.n", "--column", "longitude="+prefix+"at.e")
			assert.Contains(t, out, "3 added", content)
		}
	}

	towns := save(t, `[{"town":"North","outlets":[{"name":"A","lat":31,"lng":120},{"name":"B","lat":31.1,"lng":120}]},
		{"town":"South","outlets":[{"name":"C","lat":29,"lng":120}]}]`)
	assert.Contains(t, site.ImportShops(towns, "--type", "Tea"), "3 added")

	chain := save(t, `[{"name":"Chain","location":[{"lat":31,"lng":121},{"lat":32,"lng":121}]}]`)
	status, _, complaints := site.Command("import", "shops", chain, "--type", "Tea")
	assert.Equal(t, 1, status)
	assert.Contains(t, complaints, `"location" lists 2 places`)
}

// workbook saves three shops after change has had the book, and then makes the replacements in its sheet's XML.
func workbook(t *testing.T, change func(*excelize.File) error, replacements ...string) string {
	book := excelize.NewFile()
	for i, row := range [][]any{
		{"id", "name", "type", "lat", "lng", "phone"},
		{1, "Lantern", "Tea", 30.1, 120, "555 01"}, {2, "Willow", "Tea", 30.2, 120, "555 02"}, {3, "Heron", "Tea", 30.3, 120, "555 03"},
	} {
		require.NoError(t, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row))
	}
	if change != nil {
		require.NoError(t, change(book))
	}
	saved, err := book.WriteToBuffer()
	require.NoError(t, err)
	parts, err := zip.NewReader(bytes.NewReader(saved.Bytes()), int64(saved.Len()))
	require.NoError(t, err)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, part := range parts.File {
		from, err := part.Open()
		require.NoError(t, err)
		content, err := io.ReadAll(from)
		require.NoError(t, err)
		to, err := archive.Create(part.Name)
		require.NoError(t, err)
		_, err = strings.NewReplacer(replacements...).WriteString(to, string(content))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return save(t, packed.String())
}

func TestADamagedWorkbookIsRefusedWhole(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	status, _, complaint := site.Command("import", "shops", workbook(t, nil, "<v>30.2</v>", "<v>30 & 2</v>"))
	assert.Equal(t, 1, status)
	assert.Regexp(t, `damaged \(row 3.*Nothing was stored`, complaint)
	assert.Empty(t, names(site))
}

func TestAFormulaWithNoValueKeepsWhatIsStored(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	site.ImportShops(workbook(t, nil))
	_, out, complaints := site.Command("import", "shops", workbook(t, func(book *excelize.File) error {
		if err := book.SetCellValue("Sheet1", "F3", nil); err != nil {
			return err
		}
		return book.SetCellFormula("Sheet1", "F3", `"555 "&"02"`)
	}))
	assert.Contains(t, out, "0 updated, 3 unchanged")
	assert.Contains(t, complaints, "row 3: phone is a formula that has not been calculated")
	assert.JSONEq(t, `{"phone":"555 02"}`, fieldsOf(site, idOf(site, "Willow"), "phone"))
}

func TestAMergedCellCountsInEachOfItsRows(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	file := workbook(t, func(book *excelize.File) error { return book.MergeCell("Sheet1", "C2", "C4") })
	assert.Equal(t, "3 added, 0 updated, 0 unchanged, 0 skipped\n", site.ImportShops(file))
}

func TestTheFirstShopsArePrintedAsRead(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	file := save(t, "name,type,lat,lng\nCafé,Tea,30,120\nB,Tea,30,120\nC,Tea,30,120\nD,Tea,30,120\n")
	_, _, complaints := site.Command("import", "shops", file, "--encoding", "windows-1252", "--dry-run")
	assert.Contains(t, complaints, `read line 2 as: "CafÃ©", type "Tea", latitude 30.000000, longitude 120.000000`)
	assert.Equal(t, 3, strings.Count(complaints, "read line"))
}

func TestAFailureSaysHowMuchWasStored(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	for _, c := range []struct {
		rows, stored int
		want         string
	}{{100, 0, "Nothing was stored"}, {900, 500, "The 500 shops before that are stored"}} {
		var file strings.Builder
		for i := range c.rows {
			fmt.Fprintf(&file, "Stall %d,Tea,30,120\n", i)
		}
		status, _, complaint := site.Command("import", "shops", save(t, "name,type,lat,lng\n"+file.String()+"Caf\xe9,Tea,30,120\n"))
		assert.Equal(t, 1, status)
		assert.Regexp(t, fmt.Sprintf(`line %d: .*--encoding.*%s`, c.rows+2, c.want), complaint)
		assert.Equal(t, c.stored, site.Number(`SELECT count(*) FROM shops`))
	}
}

func TestOneCauseTakesOneLine(t *testing.T) {
	t.Parallel()
	var file strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&file, "Stall %d,Tea,%d.5,%d\n", i, 5_400_000+i, 380_000+i)
	}
	status, _, complaints := testkit.Start(t).Command("import", "shops", save(t, "name,type,y,x\n"+file.String()))
	assert.Equal(t, 1, status)
	assert.Regexp(t, `^columns: .*\nskipped 2000 rows like line 2: .*convert them to WGS 84.* and 1980 more\n.*no usable row\n$`, complaints)
}
