package shop_test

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

func typeNames(c *testkit.Client) []string {
	return testkit.Strings(c.Get("shopTypes{name}").Get("#.name"))
}

func TestARenamedOrMovedTypeShowsEverywhereAtOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, guest := site.Admin(), site.Guest()
	food, bars := admin.NewType("Food"), admin.NewType("Bars")
	admin.NewShop("Corner", food, 30, 120)
	found := func(query string) []string {
		return testkit.Strings(guest.Get("shops(filter:{query:?}){edges{node{type{name}}}}", query).Get("edges.#.node.type.name"))
	}
	for range site.Instances {
		require.Equal(t, []string{"Food"}, found("food"))
	}
	admin.Must(`updateShopType(id:?, input:{name:"Eateries", sort:2})`, "", food)
	for range site.Instances {
		assert.Equal(t, []string{"Eateries"}, found("eateries"))
	}
	assert.Empty(t, found("food"))
	assert.Equal(t, []string{"Bars", "Eateries"}, typeNames(guest))

	assert.Equal(t, "INVALID input.name", admin.Try(`updateShopType(id:?, input:{name:"ÉATERIES"})`, "", bars).Refusal())
	assert.Equal(t, "INVALID input.sort", admin.Try(`updateShopType(id:?, input:{sort:null})`, "", bars).Refusal())
	assert.Equal(t, "NOT_FOUND id", admin.Try(`updateShopType(id:"none", input:{sort:1})`, "").Refusal())
}

func TestATypeWithShopsIsMergedAndAnEmptyOneDeleted(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, guest := site.Admin(), site.Guest()
	pubs, bars, empty := admin.NewType("Pubs"), admin.NewType("Bars"), admin.NewType("Empty")
	shop := admin.NewShop("Corner", pubs, 30, 120)
	typeOfShop := func() string { return guest.Get("shop(id:?){type{name}}", shop).Get("type.name").Str }
	require.Equal(t, "Pubs", typeOfShop())

	assert.Equal(t, empty, admin.Must("deleteShopType(id:?)", "deletedId", empty).Get("deletedId").Str)
	assert.Equal(t, "NOT_FOUND id", admin.Try("deleteShopType(id:?)", "", empty).Refusal())
	assert.Equal(t, "INVALID moveTo", admin.Try("deleteShopType(id:?)", "", pubs).Refusal())
	assert.Equal(t, "INVALID moveTo", admin.Try("deleteShopType(id:?, moveTo:?)", "", pubs, pubs).Refusal())
	assert.Equal(t, "NOT_FOUND moveTo", admin.Try("deleteShopType(id:?, moveTo:?)", "", pubs, empty).Refusal())

	admin.Must("deleteShopType(id:?, moveTo:?)", "", pubs, bars)
	assert.Equal(t, "Bars", typeOfShop())
	assert.Equal(t, []string{"Bars"}, typeNames(guest))
	assert.Equal(t, []string{shop}, guest.IDs("shops(filter:{typeId:?}, PAGE) EDGES", "", 10, bars))
	assert.Equal(t, "null", guest.Get("node(id:?){id}", pubs).Raw)
}

func TestImportingAgainUndoesNoRenameOrMerge(t *testing.T) {
	t.Parallel()
	const pubs = 510 // A merge moves so many in two steps.
	site := testkit.Start(t)
	var rows strings.Builder
	for i := range pubs {
		fmt.Fprintf(&rows, "Pub %d,pub,30,120\n", i)
	}
	file := filepath.Join(t.TempDir(), "shops.csv")
	require.NoError(t, os.WriteFile(file, []byte("name,type,lat,lng\n"+rows.String()+"Corner,bar,30,120\n"), 0o600))
	site.ImportShops(file)
	admin := site.Admin()
	types := admin.Get("shopTypes{id name}")
	pub, bar := types.Get(`#(name="pub").id`).Str, types.Get(`#(name="bar").id`).Str
	admin.Must(`updateShopType(id:?, input:{name:"Taverns"})`, "", pub)
	admin.Must("deleteShopType(id:?, moveTo:?)", "", pub, bar)
	admin.Must(`updateShopType(id:?, input:{name:"Drinks"})`, "", bar)

	site.ImportShops(file)
	assert.Equal(t, []string{"Drinks"}, typeNames(admin))
	assert.Len(t, admin.IDs("shops(filter:{typeId:?}, PAGE) EDGES", "", 100, bar), pubs+1)
}
