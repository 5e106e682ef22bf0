package request_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

const fields = "shopRequest{id kind status shop{id} changes{field from to}}"

func resolve(by *testkit.Client, request gjson.Result, approve bool) testkit.Answer {
	return by.Try(`resolveShopRequest(id:?, approve:?, reason:"We looked")`, fields, request.Get("shopRequest.id").Str, approve)
}

func TestASuggestedShopIsAddedExactlyOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	editor, diner, food := site.Teammate(1, "CATALOG"), site.User(2), site.Admin().NewType("Food")
	photo := diner.UploadPixel()
	suggest := func() gjson.Result {
		const call = `suggestShop(input:{name:"Night Stall", typeId:?, location:{latitude:30, longitude:120}, imageUrls:[?], area:null}, note:"New")`
		return diner.Must(call, fields, food, photo)
	}
	asked := suggest()
	assert.Equal(t, asked.Raw, suggest().Raw, "a repeat")
	assert.JSONEq(t, fmt.Sprintf(`[["name",null,"Night Stall"],["type",null,"Food"],["location",null,"30.0000000,120.0000000"],["images",null,%q]]`, photo),
		asked.Get("shopRequest.changes.#.[field,from,to]").Raw)
	assert.Equal(t, []string{asked.Get("shopRequest.id").Str}, editor.IDs("shopRequests(PAGE) EDGES", "", 5))

	outcomes := make([]string, 6)
	testkit.AtOnce(len(outcomes), func(i int) { outcomes[i] = resolve(editor, asked, true).Code() })
	assert.Equal(t, map[string]int{"": 1, "WRONG_STATUS": 5}, lo.CountValues(outcomes))
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM shops`))
	assert.JSONEq(t, fmt.Sprintf(`[{"kind":"REQUEST_RESOLVED","reason":"We looked",
		"shopRequest":{"status":"APPROVED","shop":{"name":"Night Stall","images":[{"url":%q}]}}}]`, photo),
		site.Notifications(diner, "kind reason shopRequest{status shop{name images{url}}}").Raw)
	assert.Empty(t, editor.IDs("shopRequests(PAGE) EDGES", "", 5))

	diner.Leave()
	site.AwaitEvents()
	assert.Zero(t, site.Number(`SELECT count(*) FROM shop_requests`))
	assert.Equal(t, http.StatusOK, editor.Fetch(photo).Status, "the shop keeps its photo")
}

func TestAnApprovalAppliesWhatWasShownAndImportsLeaveIt(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, diner := site.Admin(), site.User(1)
	file := filepath.Join(t.TempDir(), "shops.csv")
	load := func(phone string) {
		require.NoError(t, os.WriteFile(file, []byte("id,name,type,latitude,longitude,phone,area\n1,Stall,Food,30,120,"+phone+",West\n"), 0o600))
		site.ImportShops(file)
	}
	load("111")
	shop := admin.Get("shops{edges{node{id}}}").Get("edges.0.node.id").Str
	assert.Equal(t, "INVALID", diner.Try(`suggestShopEdit(id:?, input:{name:"Stall"})`, "", shop).Code())

	// The form sends the name back, which the shop changes before the approval.
	asked := diner.Must(`suggestShopEdit(id:?, input:{name:"Stall", phone:"222", area:null})`, fields, shop)
	const changes = `[["area","West",null],["phone","111","222"]]`
	assert.JSONEq(t, changes, asked.Get("shopRequest.changes.#.[field,from,to]").Raw)
	admin.Must(`updateShop(id:?, input:{name:"Grand Stall"})`, "", shop)
	assert.JSONEq(t, changes, resolve(admin, asked, true).Payload().Get("shopRequest.changes.#.[field,from,to]").Raw)
	load("333")
	assert.JSONEq(t, `{"name":"Grand Stall","phone":"222","area":null}`, diner.Get("shop(id:?){name phone area}", shop).Raw)

	photo := diner.UploadPixel()
	closing := diner.Must(`suggestShopEdit(id:?, input:{closed:true, imageUrls:[?]})`, fields, shop, photo)
	assert.Equal(t, "REJECTED", resolve(admin, closing, false).Payload().Get("shopRequest.status").Str)
	assert.False(t, diner.Get("shop(id:?){closed}", shop).Get("closed").Bool())
	site.AwaitEvents()
	assert.Equal(t, http.StatusNotFound, diner.Fetch(photo).Status)
	assert.Equal(t, []string{closing.Get("shopRequest.id").Str, asked.Get("shopRequest.id").Str},
		diner.IDs("viewer{shopRequests(PAGE) EDGES}", "shopRequests", 1))
}

func TestAnApprovedClaimMakesAManager(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, owner := site.Shop(), site.User(1)
	owner.Review(shop, 5)
	state := func() string {
		return owner.Get("shop(id:?){isClaimed ratingCount}", shop).Get("[isClaimed,ratingCount]").Raw
	}
	claim := owner.Must(`claimShop(id:?, note:"Licence 42")`, fields, shop)
	assert.Equal(t, "[false,1]", state())
	require.Empty(t, resolve(site.Teammate(2, "CATALOG"), claim, true).Code())
	assert.Equal(t, "[true,0]", state())
	owner.Must(`updateShop(id:?, input:{phone:"123"})`, "", shop)
	assert.Equal(t, "INVALID", owner.Try(`claimShop(id:?, note:"Again")`, "", shop).Code())
}

func TestRequestsAndStaffKeepToTheLimitsAndTheBlockedWords(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.BlockedWords(t, "scam"), func(s *testkit.Settings) { s.RateLimits = true })
	shop, diner := site.Shop(), site.User(1)
	manager := site.Hire(2, "MANAGER", shop)
	voucher := manager.NewVoucher(shop, 500, "")
	for _, call := range []string{
		`suggestShopEdit(id:?, input:{name:"Scam House"})`, `suggestShopEdit(id:?, input:{tags:["scam"]})`,
		`suggestShopEdit(id:?, input:{name:"A"}, note:"a scam")`, `claimShop(id:?, note:"scam")`,
		`suggestShopEdit(id:?, input:{imageUrls:["` + manager.UploadPixel() + `"]})`,
	} {
		assert.Equal(t, "INVALID", diner.Try(call, "", shop).Code(), call)
	}
	assert.Equal(t, "INVALID", manager.Try(`updateShop(id:?, input:{address:"Scam Street"})`, "", shop).Code())
	assert.Equal(t, "INVALID", manager.Try(`createVoucher(input:{shopId:?, title:"Scam", price:1, faceValue:2})`, "", shop).Code())
	assert.Equal(t, "INVALID", manager.Try(`updateVoucher(id:?, input:{rules:"No scam"})`, "", voucher).Code())
	used := site.Admin().Pay(diner.Buy(voucher))
	site.Admin().Must("redeemOrder(id:?)", "", used)
	assert.Equal(t, "INVALID", manager.Try(`undoRedemption(id:?, reason:"A scam")`, "", used).Code())

	for price := range 20 {
		diner.Must("suggestShopEdit(id:?, input:{averagePrice:?})", "", shop, price+1)
	}
	assert.Equal(t, "RATE_LIMITED", diner.Try(`claimShop(id:?, note:"Mine")`, "", shop).Code())
}
