package account_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

func actsOf(site *testkit.Site, fields string) gjson.Result {
	return site.Admin().Get("adminActs(first:100){edges{node{" + fields + "}}}").Get("edges.#.node")
}

func TestARoleHoldsAndEndsAtOnceOnEveryInstance(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, helper := site.Admin(), site.User(1)
	order := site.User(2).Buy(admin.NewVoucher(site.Shop(), 500, ""))
	everywhere := func(want string) {
		for _, instance := range site.Instances {
			assert.Equal(t, want, helper.At(instance.URL).Do("{orders{edges{cursor}}}").Code())
		}
	}
	everywhere("FORBIDDEN")
	member := admin.Must("setSiteRoles(userId:?, roles:[SUPPORT, MODERATOR, SUPPORT])", "teamMember{roles isAdmin}", helper.ID)
	assert.JSONEq(t, `{"roles":["MODERATOR","SUPPORT"],"isAdmin":false}`, member.Get("teamMember").Raw)
	everywhere("")
	assert.JSONEq(t, `{"roles":["MODERATOR","SUPPORT"],"isAdmin":false}`, helper.Get("viewer{roles isAdmin}").Raw)
	assert.JSONEq(t, fmt.Sprintf(`[[%q,4,true],[%q,2,false]]`, admin.ID, helper.ID), admin.Get("team{user{id} roles isAdmin}").Get("#.[user.id,roles.#,isAdmin]").Raw)

	watch := helper.Subscribe(testkit.WebSocket, "orderUpdated(id:?){status}", order)
	watch.Next()
	admin.Must("setSiteRoles(userId:?, roles:[MODERATOR])", "", helper.ID)
	everywhere("FORBIDDEN")
	assert.Equal(t, "FORBIDDEN", watch.End())

	admin.Must("suspendUser(id:?, until:?)", "", helper.ID, time.Now().Add(time.Hour))
	assert.Equal(t, "FORBIDDEN", helper.Do("{reports{edges{cursor}}}").Code())
	helper.Leave()
	assert.Len(t, admin.Get("team{isAdmin}").Array(), 1)
}

func TestNobodyButAnAdminUsesARoleOnThemselvesOrTheTeam(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	all := site.Teammate(1, "MODERATOR, CATALOG, SUPPORT, FINANCE")
	colleague, citizen := site.Teammate(2, "SUPPORT"), site.User(3)
	assert.False(t, all.Get("viewer{isAdmin}").Get("isAdmin").Bool())
	own := all.Buy(admin.NewVoucher(shop, 500, ""))
	reportOn := func(subject string) string {
		citizen.Must("report(id:?, reason:SPAM)", "", subject)
		return admin.Get("reports(first:100){edges{node{id}}}").Get("edges|@reverse|0.node.id").Str
	}
	claimBy := func(person *testkit.Client) string {
		return person.Must(`claimShop(id:?, note:"Mine")`, "shopRequest{id}", shop).Get("shopRequest.id").Str
	}
	workplace := admin.NewShop("Their own", admin.Get("shopTypes{id}").Get("0.id").Str, 30, 120)
	site.Hire(1, "CASHIER", workplace)
	sold, critic := admin.NewVoucher(workplace, 500, ""), site.User(5)
	used := admin.Pay(citizen.Buy(sold))
	admin.Must("redeemOrder(id:?)", "", used)
	critic.Review(workplace, 1)
	aboutThem := reportOn(all.Publish("Mine"))
	assert.Equal(t, "null", all.Get("node(id:?){id}", aboutThem).Raw)

	for call, value := range map[string]string{
		`confirmOrderPayment(id:?, reference:"a")`:                  own,
		`refundOrder(id:?)`:                                         own,
		`resolveReport(id:?, uphold:false)`:                         aboutThem,
		`resolveReport(uphold:false, id:?)`:                         reportOn(colleague.Publish("Theirs")),
		`resolveReport(uphold:true, id:?)`:                          reportOn(site.User(4).Review(workplace, 1)),
		`deleteBlog(id:?)`:                                          admin.Publish("An admin's"),
		`deleteBlog(reason:"Rude", id:?)`:                           citizen.Review(workplace, 1),
		`suspendUser(id:?, until:"2999-01-01T00:00:00Z")`:           colleague.ID,
		`setUserPhone(id:?, phone:"13900000009", reason:"Lost")`:    colleague.ID,
		`setUserPhone(reason:"Lost", id:?, phone:"13900000008")`:    all.ID,
		`resolveShopRequest(id:?, approve:true)`:                    claimBy(all),
		`resolveShopRequest(approve:true, id:?)`:                    claimBy(colleague),
		`setShopStaff(shopId:?, phone:"13800000001", role:MANAGER)`: shop,
		`mergeShops(id:?, into:"` + shop + `")`:                     workplace,
		`updateShop(id:?, input:{closed:true})`:                     workplace,
		`updateShop(id:?, input:{name:"Mine"})`:                     workplace,
		`confirmOrderPayment(reference:"b", id:?)`:                  citizen.Buy(sold),
		`requestRefund(id:?)`:                                       admin.Pay(citizen.Buy(sold)),
		`undoRedemption(id:?, reason:"A favour")`:                   used,
		`suspendUser(until:"2999-01-01T00:00:00Z", id:?)`:           critic.ID,
		`setSiteRoles(userId:?, roles:[FINANCE])`:                   citizen.ID,
	} {
		assert.Equal(t, "FORBIDDEN", all.Try(call, "", value).Code(), call)
	}
	code := all.Must("inviteStaff(shopId:?, role:MANAGER)", "code", shop).Get("code").Str
	assert.Equal(t, "FORBIDDEN", all.Try("joinShop(code:?)", "", code).Code())
	admin.Must("setSiteRoles(userId:?, roles:[FINANCE])", "", all.ID)
	assert.Equal(t, "WRONG_CODE", citizen.Try("joinShop(code:?)", "", code).Code(), "a code dies with its maker's role")

	// A payment service must be able to take a colleague's money.
	all.Pay(colleague.Buy(admin.NewVoucher(shop, 500, "")))
	admin.Pay(admin.Buy(admin.NewVoucher(shop, 500, "")))
}

func TestEveryUseOfARoleIsOnTheRecord(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop, buyer := site.Admin(), site.Shop(), site.User(1)
	manager, finance, support := site.Hire(2, "MANAGER", shop), site.Teammate(3, "FINANCE"), site.Teammate(4, "SUPPORT")
	before := len(actsOf(site, "at").Array())

	voucher := manager.NewVoucher(shop, 500, "")
	manager.Must(`updateShop(id:?, input:{name:"Ours"})`, "", shop)
	first, second := finance.Pay(buyer.Buy(voucher)), finance.Pay(buyer.Buy(voucher))
	finance.Pay(first)
	manager.Must("redeemOrder(id:?, code:?)", "", first, buyer.CodeOf(first))
	support.Get("userByPhone(phone:?){phone}", testkit.Phone(1))
	support.Must("requestRefund(id:?)", "", second)
	finance.Must("refundOrder(id:?)", "", second)
	admin.Must("updateVoucher(id:?, input:{onSale:false})", "", voucher)
	support.Must(`setUserPhone(id:?, phone:"13900000000", reason:"Showed two receipts")`, "", buyer.ID)
	status, _, complaints := site.Command("token", testkit.Phone(2))
	require.Zero(t, status, complaints)

	recorded := actsOf(site, "action subjectId reason admin{id} person{id}").Array()
	line := func(words ...string) string { return strings.Join(words, " ") }
	assert.Equal(t, []string{
		line("TOKEN_ISSUED", manager.ID, manager.ID, manager.ID, ""),
		line("PHONE_CHANGED", support.ID, buyer.ID, buyer.ID, "Showed two receipts"),
		line("VOUCHER_UPDATED", admin.ID, voucher, "", ""),
		line("ORDER_REFUNDED", finance.ID, second, buyer.ID, ""),
		line("REFUND_REQUESTED", support.ID, second, buyer.ID, ""),
		line("PHONE_VIEWED", support.ID, buyer.ID, buyer.ID, ""),
		line("PERSON_FOUND", support.ID, buyer.ID, buyer.ID, ""),
		line("PAYMENT_CONFIRMED", finance.ID, second, buyer.ID, ""),
		line("PAYMENT_CONFIRMED", finance.ID, first, buyer.ID, ""),
	}, lo.Map(recorded[:len(recorded)-before], func(act gjson.Result, _ int) string {
		return line(act.Get("action").Str, act.Get("admin.id").Str, act.Get("subjectId").Str, act.Get("person.id").Str, act.Get("reason").Str)
	}))
}
