package voucher_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/voucher"
)

func TestBadTermsNameTheirField(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin := site.Shop(), site.Admin()
	const window = `beginsAt:"2099-01-01T00:00:00Z", endsAt:"2099-01-02T00:00:00Z"`
	for terms, field := range map[string]string{
		`price:-1, faceValue:1`: "price",
		`price:1, faceValue:-1`: "faceValue",
		`price:1, faceValue:1, seckill:{stock:-1, ` + window + `}`:                                                "seckill.stock",
		`price:1, faceValue:1, seckill:{stock:1, beginsAt:"2099-01-02T00:00:00Z", endsAt:"2099-01-01T00:00:00Z"}`: "seckill.endsAt",
		`price:1, faceValue:1, validUntil:"2020-01-01T00:00:00Z"`:                                                 "validUntil",
		`price:1, faceValue:1, validUntil:"2098-01-01T00:00:00Z", seckill:{stock:1, ` + window + `}`:              "validUntil",
	} {
		assert.Equal(t, "INVALID input."+field, admin.Try(`createVoucher(input:{shopId:?, title:"Half off", `+terms+`})`, "", shop).Refusal())
	}
}

func TestAnUpdateKeepsWhatItOmitsAndNeverShortensAVoucher(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin := site.Shop(), site.Admin()
	id := admin.NewVoucher(shop, 800, `subtitle:"Weekdays", rules:"One each", validUntil:"2099-01-01T00:00:00Z"`)
	update := func(change string) testkit.Answer {
		return admin.Try("updateVoucher(id:?, input:{"+change+"})", "", id)
	}
	shown := func() string {
		return site.Guest().Get("voucher(id:?){title subtitle rules onSale validUntil}", id).Get("@values").Raw
	}
	assert.Equal(t, `["Lunch","Weekdays","One each",true,"2099-01-01T00:00:00Z"]`, shown())

	require.Empty(t, update(``).Code())
	require.Empty(t, update(`title:"Dinner", subtitle:null, onSale:false, validUntil:"2099-02-01T00:00:00Z"`).Code())
	for change, field := range map[string]string{
		`title:null`: "title", `title:" "`: "title", `onSale:null`: "onSale", `title:"Tea", validUntil:"2099-01-31T00:00:00Z"`: "validUntil",
	} {
		assert.Equal(t, "INVALID input."+field, update(change).Refusal(), change)
	}
	assert.Equal(t, `["Dinner",null,"One each",false,"2099-02-01T00:00:00Z"]`, shown())
	assert.Empty(t, admin.IDs("shop(id:?){vouchers(PAGE) EDGES}", "vouchers", 5, shop))
	assert.Equal(t, []string{id}, admin.IDs("shop(id:?){allVouchers(PAGE) EDGES}", "allVouchers", 5, shop))

	require.Empty(t, update(`validUntil:null`).Code())
	assert.Equal(t, "INVALID input.validUntil", update(`validUntil:"2199-01-01T00:00:00Z"`).Refusal())
	assert.Equal(t, "NOT_FOUND id", admin.Try(`updateVoucher(id:?, input:{})`, "", shop).Refusal())
}

func TestTheDealsPageListsWhatCanBeBought(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, guest := site.Admin(), site.Guest()
	food, bars := admin.NewType("Food"), admin.NewType("Bars")
	// A thousandth of a degree along the equator is 111 m.
	near, beyond := admin.NewShop("Near", food, 0, 179.999), admin.NewShop("Over the date line", bars, 0, -179.98)
	far, closed := admin.NewShop("Far", food, 0.3, 179.999), admin.NewShop("Closed", food, 0, 179.998)
	farOff, open := admin.NewVoucher(far, 1, ""), admin.NewSale(beyond, 1, -time.Hour, time.Hour)
	lunch, coming := admin.NewVoucher(near, 1, ""), admin.NewSale(near, 1, time.Hour, 2*time.Hour)

	admin.NewVoucher(closed, 1, "")
	admin.Must("updateShop(id:?, input:{closed:true})", "", closed)
	admin.NewSale(near, 1, -2*time.Hour, -time.Hour)
	admin.NewSale(near, 0, -time.Hour, time.Hour)
	admin.Must("updateVoucher(id:?, input:{onSale:false})", "", admin.NewVoucher(near, 1, ""))
	site.Exec(`UPDATE vouchers SET valid_until = $1 WHERE id = $2`,
		time.Now().Add(-time.Second), site.Row(ident.Voucher, admin.NewVoucher(near, 1, "")))

	const here = "near:{latitude:0, longitude:179.998} "
	for filter, expected := range map[string][]string{
		``:                                       {coming, lunch, open, farOff},
		`flashOnly:true`:                         {coming, open},
		`typeId:"` + food + `"`:                  {coming, lunch, farOff},
		`typeId:"x"`:                             {},
		here:                                     {lunch, coming, open},
		here + `radiusMeters:112`:                {lunch, coming},
		here + `radiusMeters:110`:                {},
		here + `radiusMeters:50000`:              {lunch, coming, open, farOff},
		here + `flashOnly:true`:                  {coming, open},
		`near:{latitude:0.31, longitude:179.97}`: {farOff},
	} {
		for _, size := range []int{1, 10} {
			assert.Equal(t, expected, guest.IDs("vouchers(filter:{"+filter+"}, PAGE) EDGES", "", size), filter)
		}
	}
	assert.Empty(t, guest.IDs("shop(id:?){vouchers(PAGE) EDGES}", "vouchers", 5, closed))
	for _, bad := range []string{`radiusMeters:5`, here + `radiusMeters:50001`, `near:{latitude:91, longitude:0}`} {
		assert.Equal(t, "BAD_USER_INPUT", guest.Do("{vouchers(filter:{"+bad+"}){edges{cursor}}}").Code(), bad)
	}
}

func TestASaleSaysWhenItCanBeBoughtAgain(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	var back atomic.Int32
	testkit.FeaturesOf(site).Vouchers.BackInStock.Inline(func(_ context.Context, _ *outbox.Tx, items []voucher.Event) error {
		back.Add(int32(len(items)))
		return nil
	})
	shop, admin := site.Shop(), site.Admin()
	sale := admin.NewSale(shop, 1, -time.Minute, time.Hour)

	step := func(events int, call, id string) {
		t.Helper()
		admin.Must(call, "", id)
		assert.EqualValues(t, events, back.Swap(0), call)
	}
	step(1, "cancelOrder(id:?)", admin.Must("seckillVoucher(id:?)", "order{id}", sale).Get("order.id").Str)
	step(0, "seckillVoucher(id:?)", sale)
	step(1, "restockVoucher(id:?, amount:1)", sale)
	step(0, "restockVoucher(id:?, amount:1)", sale)
	step(0, "updateVoucher(id:?, input:{onSale:false})", sale)
	step(1, "updateVoucher(id:?, input:{onSale:true})", sale)
	step(0, "updateShop(id:?, input:{closed:true})", shop)
	step(1, "updateShop(id:?, input:{closed:false})", shop)
}
