package order_test

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

func TestUndoingARedemptionGivesANewCode(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, buyer, shop := site.Admin(), site.User(1), site.Shop()
	manager, support, voucher := site.Hire(2, "MANAGER", shop), site.Teammate(3, "SUPPORT"), admin.NewVoucher(shop, 500, "")
	order := admin.Pay(buyer.Buy(voucher))
	const undo = `undoRedemption(id:?, reason:"Wrong table")`
	assert.Equal(t, "WRONG_STATUS", manager.Try(undo, "", order).Code())
	updates := buyer.Subscribe(testkit.WebSocket, "orderUpdated(id:?){status}", order)
	assert.Equal(t, "PAID", updates.Next().Get("status").Str)

	oldCode := buyer.CodeOf(order)
	manager.Must("redeemOrder(id:?, code:?)", "", order, oldCode)
	assert.Equal(t, "INVALID", manager.Try(`undoRedemption(id:?, reason:" ")`, "", order).Code())
	undone := manager.Must(undo, "order{status redeemedAt steps{reason}}", order)
	assert.Equal(t, `["PAID",null,"Wrong table"]`, undone.Get("order.[status,redeemedAt,steps.3.reason]").Raw)
	assert.Equal(t, []string{"REDEEMED", "PAID"}, []string{updates.Next().Get("status").Str, updates.Next().Get("status").Str})
	assert.Equal(t, "WRONG_CODE", manager.Try("redeemOrder(id:?, code:?)", "", order, oldCode).Code())
	assert.Equal(t, order, buyer.Get("voucher(id:?){myOrder{id}}", voucher).Get("myOrder.id").Str)

	manager.Must("redeemOrder(id:?, code:?)", "", order, buyer.CodeOf(order))
	admin.Must("updateShop(id:?, input:{closed:true})", "", shop)
	assert.Equal(t, "REFUND_DUE", support.Must(undo, "order{status}", order).Get("order.status").Str)
	assert.Equal(t, `{"action":"REDEMPTION_UNDONE","reason":"Wrong table"}`, admin.Get("adminActs{edges{node{action reason}}}").Get("edges.0.node").Raw)
	assert.Equal(t, "null", buyer.Get("voucher(id:?){myOrder{id}}", voucher).Get("myOrder").Raw)
	assert.Empty(t, site.Differences(false))
}

func TestAManagerCannotUseTheirOwnVoucherTwice(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop := site.Shop()
	manager := site.Hire(2, "MANAGER", shop)
	order := site.Admin().Pay(manager.Buy(site.Admin().NewVoucher(shop, 500, "")))
	manager.Must("redeemOrder(id:?, code:?)", "", order, manager.CodeOf(order))
	assert.Equal(t, "FORBIDDEN", manager.Try(`undoRedemption(id:?, reason:"Again")`, "", order).Code())
}

func TestTheBooksAgree(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, buyer := site.Admin(), site.User(1)
	food := admin.NewType("Food")
	shop, gone := admin.NewShop("=1+1 火锅", food, 30, 120), admin.NewShop("007", food, 30, 120)
	manager := site.Hire(2, "MANAGER", shop)
	pay := func(shop string, price int, reference string) string {
		order := buyer.Buy(admin.NewVoucher(shop, price, ""))
		admin.Must("confirmOrderPayment(id:?, reference:?)", "", order, reference)
		return order
	}
	used := pay(shop, 1999, "4200001234202601019876543210")
	admin.Must("redeemOrder(id:?)", "", used)
	admin.Must("refundOrder(id:?)", "", pay(gone, 500, "pi_1"))
	pay(shop, 5, "@a,\"b\"")
	pay(shop, 0, "free")
	admin.Must("updateShop(id:?, input:{closed:true})", "", gone)

	from, to := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	lines := func(c *testkit.Client, shop *string) []string {
		return slice.Map(c.Edges("ledger(from:?, to:?, shopId:?, PAGE) EDGES", "", "node{kind amount reference}", 2, from, to, shop),
			func(edge gjson.Result) string {
				return edge.Get("node.[kind,amount]").Raw + edge.Get("node.reference").Type.String()
			})
	}
	assert.Equal(t, []string{`["PAID",1999]String`, `["REDEEMED",1999]String`, `["PAID",500]String`, `["REFUNDED",500]String`, `["PAID",5]String`}, lines(admin, nil))
	assert.Equal(t, []string{`["PAID",1999]Null`, `["REDEEMED",1999]Null`, `["PAID",5]Null`}, lines(manager, &shop))
	assert.Empty(t, admin.Get("ledger(from:?, to:?){edges{cursor}}", from, from.Add(time.Minute)).Get("edges").Array())

	first, last := site.Site.Day(-1), site.Site.Day(0)
	days := admin.Get("sales(from:?, to:?){paid refunded redeemed}", first, last)
	sum := func(field string) int64 { return days.Get("0."+field).Int() + days.Get("1."+field).Int() }
	assert.Equal(t, []int64{2504, 500, 1999}, []int64{sum("paid"), sum("refunded"), sum("redeemed")})
	byShop := admin.Edges("salesByShop(from:?, to:?, PAGE) EDGES", "", "node{shop{closed} paid refunded redeemed}", 1, first, last)
	assert.Equal(t, []string{`[false,2004,0,1999]`, `[true,500,500,0]`},
		slice.Map(byShop, func(edge gjson.Result) string { return edge.Get("node.[shop.closed,paid,refunded,redeemed]").Raw }))

	status, out, complaints := site.Command("export", "ledger", "--from", strings.ReplaceAll(first, "-", "/"), "--to", last)
	require.Zero(t, status, complaints)
	rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 6)
	number := buyer.Get("order(id:?){number}", used).Get("number").Str
	assert.Regexp(t, `^[A-Z]\d{19}$`, number)
	assert.Equal(t, "\ufefftime", rows[0][0])
	assert.Equal(t, []string{"PAID", "19.99", "CNY", number, "'=1+1 火锅"}, rows[1][1:6])
	assert.Equal(t, []string{"'4200001234202601019876543210", "'007", "0.05", "'@a,\"b\""}, []string{rows[1][7], rows[3][5], rows[5][2], rows[5][7]})
	_, _, complaints = site.Command("export", "ledger", "--from", "01/02/2030", "--to", last)
	assert.Contains(t, complaints, "--from must be a day with its year first")

	typed := strings.ToLower(strings.Join(lo.ChunkString(number, 4), " "))
	assert.Equal(t, []string{used}, admin.IDs("orders(filter:{number:?}, PAGE) EDGES", "", 5, typed))
	assert.Empty(t, admin.IDs("orders(filter:{number:?}, PAGE) EDGES", "", 5, "nothing"))

	assert.Empty(t, site.Differences(false))
	site.Exec(`UPDATE order_steps SET amount = 1 WHERE kind = 'REDEEMED'`)
	assert.Contains(t, site.Differences(false), "the ledger does not add up for order "+number)
}
