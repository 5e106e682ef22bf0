package order_test

import (
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestTermsFreezeWithTheFirstOrder(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, ann := site.Shop(), site.User(1)
	manager := site.Hire(2, "MANAGER", shop)
	ordinary, sale := manager.NewVoucher(shop, 800, ""), manager.NewSale(shop, 5, -time.Minute, time.Hour)
	for _, offer := range []string{ordinary, sale} {
		manager.Must(`updateVoucher(id:?, input:{title:"Dinner for two", rules:"Any day"})`, "", offer)
	}
	ann.Must("cancelOrder(id:?)", "", ann.Buy(ordinary))
	ann.Win(sale)

	for _, offer := range []string{ordinary, sale} {
		for _, field := range []string{"title", "subtitle", "rules"} {
			assert.Equal(t, "INVALID input."+field, manager.Try(`updateVoucher(id:?, input:{`+field+`:"A radish"})`, "", offer).Refusal())
		}
		assert.Equal(t, "INVALID input.rules", manager.Try(`updateVoucher(id:?, input:{rules:null})`, "", offer).Refusal())
		// A form that sends back what it was shown changes no terms.
		manager.Must(`updateVoucher(id:?, input:{title:"Dinner for two", subtitle:null, rules:"Any day", onSale:false})`, "", offer)
	}
}

func TestClosingAShopReturnsItsBuyersMoney(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	offer, sale := admin.NewVoucher(shop, 800, ""), admin.NewSale(shop, 5, -time.Minute, time.Hour)
	paid, won, unpaid, used := admin.Pay(ann.Buy(offer)), admin.Pay(ann.Win(sale)), ann.Buy(offer), admin.Pay(ann.Buy(offer))
	free := ann.Buy(admin.NewVoucher(shop, 0, ""))
	admin.Must("redeemOrder(id:?)", "", used)
	isOnSale := func() bool { return ann.Get("voucher(id:?){onSale}", offer).Get("onSale").Bool() }
	require.True(t, isOnSale())

	admin.Must("updateShop(id:?, input:{closed:true})", "", shop)
	assert.False(t, isOnSale())
	admin.Pay(unpaid)
	site.AwaitEvents()
	for id, status := range map[string]string{paid: "REFUND_DUE", won: "REFUND_DUE", unpaid: "REFUND_DUE", used: "REDEEMED", free: "REFUNDED"} {
		assert.Equal(t, status, ann.StatusOf(id))
	}
	told := testkit.Strings(ann.Get("viewer{notifications{edges{node{order{id}}}}}").Get("notifications.edges.#.node.order.id"))
	assert.Subset(t, told, []string{paid, won, unpaid, free})

	admin.Must("updateShop(id:?, input:{closed:false})", "", shop)
	assert.True(t, isOnSale())
	assert.Empty(t, site.Differences(false))
}

func TestAFreeOrderIsGivenUpWithNoAdmin(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	gift := admin.NewVoucher(shop, 0, "")
	first := ann.Buy(gift)
	assert.Equal(t, "REFUNDED", ann.Must("requestRefund(id:?)", "order{status}", first).Get("order.status").Str)

	second := ann.Buy(gift)
	ann.Leave()
	assert.Equal(t, "REFUNDED", admin.StatusOf(second))
	assert.Zero(t, admin.Get("shop(id:?){soldCount}", shop).Get("soldCount").Int())
	assert.Empty(t, site.Differences(false))
}

func TestOnePersonHasOnlyAsManyAsTheLimit(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	for offer, limit := range map[string]int{
		admin.NewVoucher(shop, 0, ""): 1, admin.NewVoucher(shop, 0, "limitPerUser:3"): 3, admin.NewVoucher(shop, 800, "limitPerUser:2"): 2,
	} {
		assert.EqualValues(t, limit, ann.Get("voucher(id:?){limitPerUser}", offer).Get("limitPerUser").Int())
		codes := make([]string, 25)
		testkit.InParallel(len(codes), 5, func(i int) { codes[i] = ann.Try("buyVoucher(id:?)", "", offer).Code() })
		assert.Equal(t, map[string]int{"": limit, "LIMIT_REACHED": len(codes) - limit}, lo.CountValues(codes))
	}
	assert.EqualValues(t, 4, ann.Get("shop(id:?){soldCount}", shop).Get("soldCount").Int())
	assert.Nil(t, ann.Get("voucher(id:?){limitPerUser}", admin.NewVoucher(shop, 800, "")).Get("limitPerUser").Value())
	refused := admin.Try(`createVoucher(input:{shopId:?, title:"None", price:0, faceValue:1, limitPerUser:0})`, "", shop)
	assert.Equal(t, "INVALID input.limitPerUser", refused.Refusal())
}

func TestSigningUpAgainWinsNoSecondVoucher(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	sale, gift := admin.NewSale(shop, 5, -time.Minute, time.Hour), admin.NewVoucher(shop, 0, "")
	admin.Must("redeemOrder(id:?)", "", admin.Pay(ann.Win(sale)))
	admin.Must("redeemOrder(id:?)", "", ann.Buy(gift))

	for round := range 3 {
		ann.Leave()
		if round == 1 {
			site.FlushRedis()
		}
		ann = site.User(1)
		again := ann.Try("seckillVoucher(id:?)", "order{id}", sale)
		assert.Equal(t, "ALREADY_ORDERED", again.Code())
		assert.Nil(t, again.Payload().Get("order").Value(), "the phone may have a new owner")
		assert.Equal(t, "LIMIT_REACHED", ann.Try("buyVoucher(id:?)", "", gift).Code())
	}
	assert.Equal(t, 4, site.StockOf(sale))
}

func TestDeletingWithAWrongCodeLocksNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	ann := site.User(1)
	ann.Win(site.Sale(5))
	ann.Must("sendLoginCode(phone:?)", "", testkit.Phone(1))
	cost := site.Measure(func() {
		assert.Equal(t, "WRONG_CODE code", ann.Try(`deleteAccount(code:"wrong")`, "").Refusal())
	})
	assert.Zero(t, cost.Matching("vouchers")+cost.Matching("orders")+cost.Matching("FOR "), cost.SQL)
}
