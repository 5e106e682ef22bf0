package account_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func tryToMove(person *testkit.Client, to string) testkit.Answer {
	from := person.Get("viewer{phone}").Get("phone").Str
	return person.Try("changePhone(phone:?, code:?, currentCode:?)", "viewer{phone}", to, person.LoginCode(to), person.LoginCode(from))
}

func TestChangingAPhoneKeepsTheAccountAndSpendsBothCodes(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	person, elsewhere, old, fresh := site.User(1), site.User(1), testkit.Phone(1), testkit.Phone(7)
	order := site.Admin().Pay(person.Buy(site.Admin().NewVoucher(site.Shop(), 500, "")))
	code, current := person.LoginCode(fresh), person.LoginCode(old)
	const change = "changePhone(phone:?, code:?, currentCode:?)"
	assert.Equal(t, `["currentCode"]`, person.Try(change, "", fresh, code, "x").Payload().Get("userErrors.0.field").Raw)
	assert.Equal(t, `["code"]`, person.Try(change, "", fresh, "x", current).Payload().Get("userErrors.0.field").Raw)

	assert.Equal(t, fresh, person.Must(change, "viewer{phone}", "138 0000 0007", code, current).Get("viewer.phone").Str)
	for _, instance := range site.Instances {
		assert.Equal(t, fresh, person.At(instance.URL).Get("viewer{phone}").Get("phone").Str)
		assert.Equal(t, "null", elsewhere.At(instance.URL).Get("viewer{phone}").Raw)
	}
	assert.Equal(t, "WRONG_CODE", site.Guest().Try("login(phone:?, code:?)", "", fresh, code).Code())
	assert.Equal(t, "WRONG_CODE", site.Guest().Try("login(phone:?, code:?)", "", old, current).Code())
	assert.NotEmpty(t, site.User(7).CodeOf(order))
	assert.NotEqual(t, person.ID, site.User(1).ID)

	assert.Equal(t, "INVALID", tryToMove(person, old).Code(), "that phone now has an account")
}

func TestACodeServesOnlyOneOfTwoPurposesAtOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	for n := 1; n <= 10; n++ {
		person, phone, fresh := site.User(n), testkit.Phone(n), testkit.Phone(100+n)
		code, freshCode := person.LoginCode(phone), person.LoginCode(fresh)
		calls := []string{
			fmt.Sprintf("login(phone:%q, code:?)", phone), "deleteAccount(code:?)",
			fmt.Sprintf("changePhone(phone:%q, code:%q, currentCode:?)", fresh, freshCode),
		}
		outcomes := make([]string, len(calls))
		testkit.AtOnce(len(calls), func(i int) { outcomes[i] = person.Try(calls[i], "", code).Code() })
		assert.Equal(t, 1, lo.Count(outcomes, ""), outcomes)
	}
}

func TestChangingAPhoneEscapesNothingAndGainsNothing(t *testing.T) {
	t.Parallel()
	const unusedAdmin = "+8613900000000"
	site := testkit.Start(t, func(s *testkit.Settings) { s.AdminPhones = append(s.AdminPhones, unusedAdmin) })
	admin, victim, pest := site.Admin(), site.User(1), site.User(2)
	blog := victim.Publish("Mine")
	isBlocked := func(person *testkit.Client) bool { return person.Get("blog(id:?){id}", blog).Raw == "null" }
	suspend := func(person *testkit.Client) {
		admin.Must("suspendUser(id:?, until:?)", "", person.ID, time.Now().Add(time.Hour))
	}
	assert.Equal(t, "INVALID", tryToMove(pest, unusedAdmin).Code())
	assert.Equal(t, "INVALID", tryToMove(admin, "13900000001").Code())
	assert.Equal(t, "INVALID", admin.Try(`setUserPhone(id:?, phone:?, reason:"Lost")`, "", pest.ID, unusedAdmin).Code())
	assert.Equal(t, "INVALID", admin.Try(`setUserPhone(id:?, phone:"13900000001", reason:"Lost")`, "", admin.ID).Code())

	victim.Must("blockUser(id:?)", "", pest.ID)
	require.Empty(t, tryToMove(pest, testkit.Phone(3)).Code())
	assert.True(t, isBlocked(pest))
	suspend(pest)
	assert.Equal(t, "SUSPENDED", tryToMove(pest, testkit.Phone(4)).Code())
	again := site.User(2)
	assert.True(t, isBlocked(again), "a new account on the phone that was left")
	assert.Equal(t, "SUSPENDED", again.Try("checkIn", "").Code())

	// A clean account takes over the phone of a deleted one.
	pest.Leave()
	clean := site.User(5)
	clean.Follow(victim)
	require.Empty(t, tryToMove(clean, testkit.Phone(3)).Code())
	assert.True(t, isBlocked(clean))
	assert.Equal(t, "SUSPENDED", clean.Try("checkIn", "").Code())
	assert.Zero(t, victim.Get("viewer{user{followerCount}}").Get("user.followerCount").Int())
	site.AwaitEvents()
	assert.Empty(t, site.Differences(false))
}

func TestALimitStaysWithThePhoneOnWhichItWasUsed(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, first := site.Shop(), site.Admin(), site.User(1)
	sale, gift, later := admin.NewSale(shop, 5, -time.Minute, time.Hour), admin.NewVoucher(shop, 0, ""), admin.NewVoucher(shop, 0, "")
	admin.Must("redeemOrder(id:?)", "", admin.Pay(first.Win(sale)))
	admin.Must("redeemOrder(id:?)", "", first.Buy(gift))

	// The phone goes from account to account, and each leaves it in another way.
	holder := first
	for round := range 4 {
		if round == 1 {
			holder.Leave()
		} else {
			require.Empty(t, tryToMove(holder, testkit.Phone(10+round)).Code())
		}
		holder = site.User(1)
		assert.Equal(t, "ALREADY_ORDERED", holder.Seckill(sale).Code(), round)
		assert.Equal(t, "LIMIT_REACHED", holder.Try("buyVoucher(id:?)", "", gift).Code(), round)
	}
	assert.Equal(t, 4, site.StockOf(sale))

	// An order that its buyer gives up no longer counts against the phone.
	flash, mover := admin.NewSale(shop, 1, -time.Minute, time.Hour), site.User(3)
	won := mover.Win(flash)
	require.Empty(t, tryToMove(mover, testkit.Phone(21)).Code())
	heir := site.User(3)
	site.FlushRedis()
	assert.Equal(t, "ALREADY_ORDERED", heir.Seckill(flash).Code())
	mover.Must("cancelOrder(id:?)", "", won)
	heir.Win(flash)
	assert.Equal(t, "SOLD_OUT", mover.Seckill(flash).Code())

	first.Buy(later)
	assert.Empty(t, holder.Try("buyVoucher(id:?)", "", later).Code(), "what its earlier owner does now is their own affair")

	// What a deleted account used stays with the phone when its successor moves away.
	gone := site.User(2)
	admin.Must("redeemOrder(id:?)", "", gone.Buy(gift))
	gone.Leave()
	require.Empty(t, tryToMove(site.User(2), testkit.Phone(20)).Code())
	assert.Equal(t, "LIMIT_REACHED", site.User(2).Try("buyVoucher(id:?)", "", gift).Code())
}

func TestSupportMovesAnAccountWhosePhoneIsLost(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	support, person := site.Teammate(1, "SUPPORT"), site.User(2)
	stream := person.Subscribe(testkit.SSE, "feedUpdated{kind}")
	const move = "setUserPhone(id:?, phone:?, reason:?)"
	assert.Equal(t, "INVALID", support.Try(move, "", person.ID, testkit.Phone(3), " ").Code())
	assert.Equal(t, "INVALID", support.Try(move, "", person.ID, testkit.Phone(1), "Lost").Code())
	assert.Equal(t, testkit.Phone(3), support.Must(move, "user{phone}", person.ID, testkit.Phone(3), "Lost").Get("user.phone").Str)
	assert.Equal(t, "null", person.Get("viewer{id}").Raw)
	assert.Equal(t, "UNAUTHENTICATED", stream.End())
	assert.Equal(t, person.ID, site.User(3).ID)
}
