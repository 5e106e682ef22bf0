package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
)

func idOf(site *testkit.Site, name string) string {
	return site.IDs.Encode(ident.Shop, int64(site.Number(`SELECT id FROM shops WHERE name = $1`, name)))
}

func fieldsOf(site *testkit.Site, id, fields string) string {
	return site.Admin().Get("shop(id:?){"+fields+"}", id).Raw
}

func TestAFileNeverChangesWhatAPersonHasSet(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	const header, fields = "id,name,type,lat,lng,address,hours,tags,phone,area\n", "address openHours tags phone area"
	first := save(t, header+"1,Lantern,Tea,30,120,9 Mill Lane,09:00-17:00,cake,555 01,West\n")
	site.ImportShops(first)
	id := idOf(site, "Lantern")
	// A form also sends the area, which the manager has not changed.
	site.Hire(1, "MANAGER", id).Must(
		`updateShop(id:?, input:{address:"11 Mill Lane", openHours:"10:00-18:00", tags:["scones"], phone:null, area:"West"})`, "", id)

	_, out, complaints := site.Command("import", "shops", first)
	assert.Equal(t, "0 added, 0 updated, 1 unchanged, 0 skipped\n", out)
	assert.Contains(t, complaints, `kept the hours value that a person set, at "Lantern"`)

	second := save(t, header+"1,Lantern,Tea,30,120,13 Mill Lane,08:00-16:00,buns,555 02,East\n")
	assert.Contains(t, site.ImportShops(second), "1 updated")
	assert.JSONEq(t, `{"address":"11 Mill Lane","openHours":"10:00-18:00","tags":["scones"],"phone":null,"area":"East"}`,
		fieldsOf(site, id, fields))

	site.ImportShops(second, "--replace", "hours")
	site.ImportShops(first)
	assert.JSONEq(t, `{"address":"11 Mill Lane","openHours":"09:00-17:00","tags":["scones"],"phone":null,"area":"West"}`,
		fieldsOf(site, id, fields), "a replaced field is the file's again")

	status, _, complaint := site.Command("import", "shops", first, "--replace", "colour")
	assert.Equal(t, 1, status)
	assert.Contains(t, complaint, "no such field")
}

func TestAShopThatAPersonRenamedAndMovedIsStillItsRows(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	file := save(t, northTown)
	site.ImportShops(file)
	id := idOf(site, "Lantern")
	site.Admin().Must(`updateShop(id:?, input:{name:"Paper Lantern", location:{latitude:39.8, longitude:116.3}})`, "", id)
	assert.Equal(t, "0 added, 0 updated, 1 unchanged, 0 skipped\n", site.ImportShops(file))
	assert.JSONEq(t, `{"name":"Paper Lantern","location":{"latitude":39.8}}`, fieldsOf(site, id, "name location{latitude}"))
}

func TestAnotherFilesShopsAreRecognised(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	var council, guide strings.Builder
	for i := range 200 {
		latitude := 30 + float64(i)/1000
		fmt.Fprintf(&council, "%d,Café %d,Tea,%.5f,120,%d Mill Lane\n", i, i, latitude, i)
		// The guide gives the same IDs to other shops, and puts each 11 m further north.
		fmt.Fprintf(&guide, "%d,CAFE %d,Tea,%.5f,120,%d Mill Ln,555 %d\n", (i+100)%300, i, latitude+0.0001, i, i)
	}
	files := []string{save(t, "id,name,type,lat,lng,address\n"+council.String()), save(t, "id,name,type,lat,lng,address,phone\n"+guide.String())}
	site.ImportShops(files[0])
	assert.Equal(t, "0 added, 200 updated, 0 unchanged, 0 skipped\n", site.ImportShops(files[1]))
	assert.JSONEq(t, `{"address":"7 Mill Lane","phone":"555 7"}`, fieldsOf(site, idOf(site, "Café 7"), "address phone"),
		"the second file fills the gaps, and changes nothing else")
	for _, file := range files {
		assert.Equal(t, "0 added, 0 updated, 200 unchanged, 0 skipped\n", site.ImportShops(file))
	}

	// The first is 33 m from its namesake. The file itself tells the other two apart.
	others := save(t, "name,type,lat,lng,address\nCafé 0,Tea,29.9997,120,\nKiosk,Tea,31,120,Gate 1\nKiosk,Tea,31,120,Gate 2\n")
	assert.Contains(t, site.ImportShops(others), "3 added")
	assert.Empty(t, site.Differences(true))
}

func TestAnUnchangedFileDoesNotUndoAnotherFilesChange(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	council := save(t, "id,name,type,lat,lng,hours\n1,Lantern,Tea,30,120,09:00-17:00\n")
	site.ImportShops(council)
	site.ImportShops(save(t, "name,type,lat,lng,hours\nLantern,Tea,30,120,09:00-17:00\n"))
	assert.Contains(t, site.ImportShops(save(t, "name,type,lat,lng,hours\nLantern,Tea,30,120,10:00-18:00\n")), "1 updated")
	assert.Contains(t, site.ImportShops(council), "0 updated")
	assert.JSONEq(t, `{"openHours":"10:00-18:00"}`, fieldsOf(site, idOf(site, "Lantern"), "openHours"))
}

func TestAFileClosesShopsThatNobodyUses(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	const rows = "name,type,lat,lng,is_open\nIdle,Tea,30,120,%[1]d\nStaffed,Tea,31,120,%[1]d\nSelling,Tea,32,120,%[1]d\nGone,Tea,33,120,0\n"
	open, closed := save(t, fmt.Sprintf(rows, 1)), save(t, fmt.Sprintf(rows, 0))
	isClosed := func(name string) bool {
		return site.Number(`SELECT count(*) FROM shops WHERE closed AND name = $1`, name) == 1
	}
	assert.Equal(t, "4 added, 0 updated, 0 unchanged, 0 skipped; 1 marked as closed\n", site.ImportShops(open))
	assert.True(t, isClosed("Gone"))
	admin := site.Admin()
	site.Hire(1, "CASHIER", idOf(site, "Staffed"))
	admin.Pay(site.User(2).Buy(admin.NewVoucher(idOf(site, "Selling"), 500, "")))

	_, out, complaints := site.Command("import", "shops", closed)
	assert.Equal(t, "0 added, 1 updated, 3 unchanged, 0 skipped; 1 marked as closed\n", out)
	assert.Contains(t, complaints, `left "Staffed" open`)
	assert.Contains(t, complaints, `left "Selling" open`)
	assert.Equal(t, []bool{true, false, false}, []bool{isClosed("Idle"), isClosed("Staffed"), isClosed("Selling")})

	site.ImportShops(open)
	assert.False(t, isClosed("Idle"), "a file reopens what it closed")
	admin.Must("updateShop(id:?, input:{closed:true})", "", idOf(site, "Idle"))
	admin.Must("updateShop(id:?, input:{closed:false})", "", idOf(site, "Gone"))
	assert.Contains(t, site.ImportShops(open), "0 updated")
}

func TestAnImportKeepsWhatWasCorrectedInRelease2(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease2(t)
	id := site.Value("shop.corrected")
	before := fieldsOf(site.Site, id, "address openHours tags")
	require.NotContains(t, before, "Mo-Fr 08:00-18:00; Sa 09:00-13:00")
	assert.Equal(t, "0 added, 0 updated, 5 unchanged, 0 skipped\n", site.ImportShops(site.File("shops.csv")))
	assert.Equal(t, before, fieldsOf(site.Site, id, "address openHours tags"))
}

func TestAnImportKeepsWhatWasCorrectedInRelease1(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease1(t)
	// Release 1 left no trace of a correction but the value.
	site.Exec(`UPDATE shops SET open_hours = '07:00-19:00', area = NULL, name = 'Étoile du Lac' WHERE name = 'Café Étoile'`)
	_, out, complaints := site.Command("import", "shops", site.File("shops.csv"))
	require.Equal(t, "0 added, 0 updated, 6 unchanged, 0 skipped\n", out)
	assert.Contains(t, complaints, `kept the hours value that a person may have set, at "Étoile du Lac"`)

	// The address agreed with the file, and so is the file's.
	later := save(t, "id,name,type,lat,lng,address,area,hours\ns1,Café Étoile,Café,30.251,120.161,8 Quay,Harbour,24/7\n")
	assert.Contains(t, site.ImportShops(later), "1 updated")
	assert.JSONEq(t, `{"address":"8 Quay","area":null,"openHours":"07:00-19:00"}`,
		fieldsOf(site.Site, idOf(site.Site, "Étoile du Lac"), "address area openHours"))
}
