package order_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/testkit"
)

// salesOf adds up a shop's sales from yesterday to tomorrow, as "paid refunded redeemed".
func salesOf(site *testkit.Site, viewer *testkit.Client, shop string) string {
	return salesBetween(viewer, shop, site.Site.Day(-1), site.Site.Day(1))
}

func salesBetween(viewer *testkit.Client, shop, from, to string) string {
	days := viewer.Get("shop(id:?){sales(from:?, to:?){paid refunded redeemed}}", shop, from, to).Get("sales").Array()
	sum := func(field string) int64 {
		return lo.SumBy(days, func(day gjson.Result) int64 { return day.Get(field).Int() })
	}
	return fmt.Sprint(sum("paid"), sum("refunded"), sum("redeemed"))
}

func stepsOf(viewer *testkit.Client, id string) string {
	return strings.Join(testkit.Strings(viewer.Get("order(id:?){steps{status}}", id).Get("steps.#.status")), " ")
}

func TestAReferencePaysOneOrder(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	orders, refusals := make([]string, 6), make([]string, 6)
	for i := range orders {
		orders[i] = ann.Buy(admin.NewVoucher(shop, 800, ""))
	}
	testkit.AtOnce(len(orders), func(i int) {
		refusals[i] = admin.Try(`confirmOrderPayment(id:?, reference:"bank 1")`, "", orders[i]).Refusal()
	})
	assert.Equal(t, len(orders)-1, lo.Count(refusals, "INVALID reference"), refusals)
	assert.Len(t, ann.IDs("viewer{orders(status:PAID, PAGE) EDGES}", "orders", 10), 1)
	assert.Equal(t, "800 0 0", salesOf(site, admin, shop))
}

func TestAFreeVoucherIsPaidWhenClaimed(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	sale := admin.NewVoucher(shop, 0, "seckill:{stock:2, beginsAt:?, endsAt:?}", time.Now().Add(-time.Minute), time.Now().Add(time.Hour))
	const fields = "{id status paidAt payBy redeemCode steps{status}}"
	for call, offer := range map[string]string{"buyVoucher(id:?)": admin.NewVoucher(shop, 0, ""), "seckillVoucher(id:?)": sale} {
		claimed := ann.Must(call, "order"+fields, offer).Get("order")
		id := claimed.Get("id").Str
		assert.Equal(t, `["PAID",null,["PAID"]]`, claimed.Get("[status,payBy,steps.#.status]").Raw)
		assert.WithinDuration(t, time.Now(), claimed.Get("paidAt").Time(), time.Minute)
		assert.NotEmpty(t, claimed.Get("redeemCode").Str)

		admin.Must(`confirmOrderPayment(id:?, reference:"free")`, "", id)
		assert.Equal(t, claimed.Raw, ann.Get("order(id:?)"+fields, id).Raw)
		admin.Must("redeemOrder(id:?)", "", id)
	}
	assert.Equal(t, 1, site.StockOf(sale))
	assert.EqualValues(t, 2, admin.Get("shop(id:?){soldCount}", shop).Get("soldCount").Int())
	assert.Empty(t, site.Differences(false))
}

func TestARefundGoesThroughRefundDueAndEveryStepIsRecorded(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	sale, began := admin.NewSale(shop, 1, -time.Minute, time.Hour), time.Now().Truncate(time.Microsecond)
	id := ann.Win(sale)
	early := ann.Try("requestRefund(id:?)", "order{status}", id)
	assert.Equal(t, "WRONG_STATUS UNPAID", early.Code()+" "+early.Payload().Get("order.status").Str)

	admin.Pay(id)
	ann.Must("requestRefund(id:?)", "", id)
	assert.Equal(t, 1, site.StockOf(sale))
	assert.Equal(t, []string{id}, admin.IDs("orders(filter:{statuses:[REFUND_DUE]}, PAGE) EDGES", "", 5))
	assert.Equal(t, "5000 0 0", salesOf(site, admin, shop))
	admin.Must("refundOrder(id:?)", "", id)
	assert.Equal(t, "5000 5000 0", salesOf(site, admin, shop))
	assert.Equal(t, 1, site.StockOf(sale))

	steps := admin.Get("order(id:?){steps{at by{id}}}", id).Get("steps")
	assert.Equal(t, "UNPAID PAID REFUND_DUE REFUNDED", stepsOf(ann, id))
	assert.Equal(t, testkit.IDsOf(ann, admin, ann, admin), testkit.Strings(steps.Get("#.by.id")))
	for _, step := range steps.Array() {
		assert.WithinRange(t, step.Get("at").Time(), began, time.Now())
		began = step.Get("at").Time()
	}
	assert.Empty(t, site.Differences(false))
}

func TestAVoucherThatRunsOutOwesItsMoneyBack(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	offer := admin.NewVoucher(shop, 800, "validUntil:?", time.Now().Add(time.Hour))
	unused, used, unpaid := admin.Pay(ann.Buy(offer)), admin.Pay(ann.Buy(offer)), ann.Buy(offer)
	admin.Must("redeemOrder(id:?)", "", used)
	site.Exec(`UPDATE vouchers SET valid_until = $1`, time.Now())

	assert.Equal(t, "SALE_ENDED", ann.Try("buyVoucher(id:?)", "", offer).Code())
	testkit.Eventually(t, "the job has finished", func() bool { return site.Number(`SELECT count(*) FROM vouchers WHERE refunds_raised`) == 1 })
	assert.Equal(t, `{"status":"REFUND_DUE","by":null}`, admin.Get("order(id:?){steps{status by{id}}}", unused).Get("steps.2").Raw)
	assert.Equal(t, "REDEEMED", ann.StatusOf(used))
	assert.Equal(t, "REFUND_DUE", pay(admin, unpaid).Payload().Get("order.status").Str)

	// An extension sells the voucher again, and it can run out again.
	admin.Must("updateVoucher(id:?, input:{validUntil:?})", "", offer, time.Now().Add(time.Hour))
	later := admin.Pay(ann.Buy(offer))
	site.Exec(`UPDATE vouchers SET valid_until = $1`, time.Now())
	testkit.Eventually(t, "the second refund", func() bool { return ann.StatusOf(later) == "REFUND_DUE" })
	assert.Equal(t, "3200 0 800", salesOf(site, admin, shop))
	assert.Empty(t, site.Differences(false))
}

func TestRedeemingARefundAndRunningOutHaveOneWinner(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, buyers := site.Shop(), site.Admin(), site.Users(24)
	cashier, sale := site.Hire(1, "CASHIER", shop), admin.NewSale(shop, len(buyers), -time.Minute, time.Hour)
	orders := slice.Map(buyers, func(buyer *testkit.Client) string { return admin.Pay(buyer.Win(sale)) })

	codes := lo.Map(orders, func(id string, n int) string { return buyers[n].CodeOf(id) })
	redeemed, asked := make([]bool, len(orders)), make([]bool, len(orders))
	var answered atomic.Int32
	testkit.InParallel(len(orders), 6, func(n int) {
		testkit.AtOnce(2, func(i int) {
			if i == 0 {
				redeemed[n] = cashier.Try("redeemOrder(id:?, code:?)", "", orders[n], codes[n]).Code() == ""
			} else {
				asked[n] = buyers[n].Try("requestRefund(id:?)", "", orders[n]).Code() == ""
			}
			if int(answered.Add(1)) == len(orders) { // Half way, with requests under way and others to come.
				site.Exec(`UPDATE vouchers SET valid_until = $1`, time.Now())
			}
		})
	})

	var ranOut int
	for n, id := range orders {
		assert.False(t, redeemed[n] && asked[n])
		assert.Equal(t, "UNPAID PAID "+lo.Ternary(redeemed[n], "REDEEMED", "REFUND_DUE"), stepsOf(admin, id))
		by := admin.Get("order(id:?){steps{by{id}}}", id).Get("steps.2.by.id").Str
		assert.Equal(t, lo.If(redeemed[n], cashier.ID).ElseIf(asked[n], buyers[n].ID).Else(""), by)
		if by == "" {
			ranOut++
		}
	}
	assert.Positive(t, ranOut)
	assert.Equal(t, lo.Count(redeemed, false), site.StockOf(sale))
	assert.Zero(t, site.DB.Deadlocks())
	assert.Empty(t, site.Differences(false))
}

func TestSalesFallOnTheSitesDaysAndCheckMendsThem(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	offer := admin.NewVoucher(shop, 2_000_000_000, "")
	for range 2 {
		admin.Pay(ann.Buy(offer))
	}
	assert.Equal(t, "4000000000 0 0", salesOf(site, admin, shop))

	// Shanghai's day begins at 16:00 UTC.
	site.Exec(`UPDATE order_steps SET at = $1, booked_at = $1`, time.Date(2026, 3, 1, 16, 0, 0, 0, time.UTC).UnixMicro())
	assert.Contains(t, site.Differences(true), "on 2026-03-02: 0 paid, 0 refunded and 0 redeemed, but the orders give 4000000000 paid")
	assert.Empty(t, site.Differences(false))
	assert.Equal(t, "0 0 0", salesOf(site, admin, shop))
	days := admin.Get(`shop(id:?){sales(from:"2026-03-01", to:"2026-03-02"){date paid}}`, shop).Get("sales")
	assert.JSONEq(t, `[{"date":"2026-03-01","paid":0},{"date":"2026-03-02","paid":4000000000}]`, days.Raw)

	site.Settings.TimeZone = "Europe/London"
	site.Restart()
	assert.Equal(t, "4000000000 0 0", salesBetween(admin, shop, "2026-03-01", "2026-03-01"), "a new zone moves the days")
	assert.Empty(t, site.Differences(false))

	const year = `{shop(id:?){sales(from:"2028-01-01", to:?){date paid refunded redeemed}}}`
	assert.Len(t, admin.Do(year, shop, "2028-12-31").Payload().Get("sales").Array(), 366)
	assert.Equal(t, "BAD_USER_INPUT", admin.Do(year, shop, "2029-01-01").Code())
	assert.Equal(t, "BAD_USER_INPUT", admin.Do(year, shop, "2027-12-31").Code())
}

func TestOrdersOfRelease1GetTheirCodesStepsAndSales(t *testing.T) {
	t.Parallel()
	site := testkit.StartRelease1(t)
	admin, bo, shop := site.Person("admin"), site.Person("bo"), site.Value("shop.noodles")
	paid := site.Value("order.flash.PAID")
	code := bo.Get("order(id:?){redeemCode}", paid).Get("redeemCode").Str
	assert.Equal(t, paid, admin.Get("orderByCode(shopId:?, code:?){id}", shop, code).Get("id").Str)
	for status, steps := range map[string]string{
		"REDEEMED": "UNPAID PAID REDEEMED", "REFUND_DUE": "UNPAID REFUND_DUE", "REFUNDED": "UNPAID PAID", "EXPIRED": "UNPAID EXPIRED",
	} {
		assert.Equal(t, steps, stepsOf(admin, site.Value("order.flash."+status)))
	}
	assert.Equal(t, "52000 13000 13000", salesBetween(admin, shop, site.Value("day"), site.Value("day")))
	assert.Empty(t, site.Differences(false))
}
