package order_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

func TestACashierFindsAnOrderByItsCodeAndRedeemsItOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	cashier, id := site.Hire(2, "CASHIER", shop), ann.Buy(admin.NewVoucher(shop, 800, ""))
	codeOf := func() string { return ann.Get("order(id:?){redeemCode}", id).Get("redeemCode").Str }
	find := func(at, code string) gjson.Result {
		return cashier.Get("orderByCode(shopId:?, code:?){id status}", at, code)
	}
	assert.Empty(t, codeOf())
	admin.Pay(id)
	code := codeOf()
	require.Regexp(t, `^[^01258OQILZSBGUV]{5}-[^01258OQILZSBGUV]{5}$`, code)

	fullWidth := strings.Map(func(r rune) rune { return r - '!' + '！' }, code)
	spoken := strings.Join(strings.Split(strings.ToLower(code), ""), " ")
	for _, typed := range []string{code, fullWidth, spoken, strings.Replace(code, "-", "–", 1) + "\n"} {
		assert.Equal(t, id, find(shop, typed).Get("id").Str, typed)
	}
	for _, typed := range []string{"", code[:10], code + "A", "\x00", strings.Repeat(code, 100)} {
		assert.Nil(t, find(shop, typed).Value(), typed)
	}
	branch := admin.NewShop("Branch", admin.NewType("Bars"), 30, 120)
	site.Hire(2, "CASHIER", branch)
	assert.Nil(t, find(branch, code).Value(), "a code is good at its own shop only")

	cashier.Must("redeemOrder(id:?, code:?)", "", id, spoken)
	assert.Equal(t, "WRONG_STATUS", cashier.Try("redeemOrder(id:?, code:?)", "", id, code).Code())
	assert.Equal(t, "REDEEMED", find(shop, code).Get("status").Str)
	assert.Empty(t, codeOf())
}

func TestOnlyWrongCodesAreLimited(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) {
		s.RateLimits, s.RateLimit = true, []string{"till-user=3/24h", "till-shop=5/24h"}
	})
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	first, second := site.Hire(2, "CASHIER", shop), site.Hire(3, "CASHIER", shop)
	id := admin.Pay(ann.Buy(admin.NewVoucher(shop, 800, "")))
	code := ann.Get("order(id:?){redeemCode}", id).Get("redeemCode").Str
	tries := func(cashier *testkit.Client, typed string) (allowed int) {
		for allowed < 8 && cashier.Do("{orderByCode(shopId:?, code:?){id}}", shop, typed).Code() != "RATE_LIMITED" {
			allowed++
		}
		return allowed
	}
	assert.Equal(t, 8, tries(first, code))
	assert.Equal(t, 3, tries(first, "AAAAA-AAAAA"))
	assert.Zero(t, tries(first, code), "a guess past the limit learns nothing")
	assert.Equal(t, 2, tries(second, "AAAAA-AAAAA"))
}

func TestStaffRedeemNothingWithoutTheBuyersCode(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) { s.RateLimits, s.RateLimit = true, []string{"till-user=3/24h"} })
	shop, admin, ann := site.Shop(), site.Admin(), site.User(1)
	manager, offer := site.Hire(2, "MANAGER", shop), admin.NewVoucher(shop, 800, "")
	order, other := admin.Pay(ann.Buy(offer)), admin.Pay(ann.Buy(offer))

	assert.Equal(t, "WRONG_CODE code", manager.Try("redeemOrder(id:?)", "", order).Refusal())
	for _, guess := range []string{"", ann.CodeOf(other)} {
		assert.Equal(t, "WRONG_CODE code", manager.Try("redeemOrder(id:?, code:?)", "", order, guess).Refusal())
	}
	assert.Equal(t, "RATE_LIMITED", manager.Try("redeemOrder(id:?, code:?)", "", order, ann.CodeOf(order)).Code())
	assert.Equal(t, "PAID", ann.StatusOf(order))
}
