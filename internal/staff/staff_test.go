package staff_test

import (
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
)

func invite(by *testkit.Client, shop, role string) string {
	return by.Must("inviteStaff(shopId:?, role:"+role+")", "code", shop).Get("code").Str
}

func staffOf(site *testkit.Site, shop string) []string {
	return testkit.Strings(site.Admin().Get("shop(id:?){staff{user{id}}}", shop).Get("staff.#.user.id"))
}

func TestOnlyAdminsAppointByPhone(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin := site.Shop(), site.Admin()
	manager, ann := site.Hire(1, "MANAGER", shop), site.User(3)
	set := func(by *testkit.Client, phone, role string) testkit.Answer {
		return by.Try("setShopStaff(shopId:?, phone:?, role:"+role+")", "shop{staff{role user{id}}}", shop, phone)
	}
	assert.Equal(t, "FORBIDDEN", set(manager, testkit.Phone(3), "CASHIER").Code())
	assert.Equal(t, set(manager, testkit.Phone(99), "CASHIER").Body, set(manager, testkit.Phone(3), "CASHIER").Body,
		"a manager cannot tell whether a phone has an account")

	for range 2 {
		listed := set(admin, "138 0000 0003", "CASHIER").Payload().Get("shop.staff")
		assert.Equal(t, testkit.IDsOf(manager, ann), testkit.Strings(listed.Get("#.user.id")))
		assert.Equal(t, `["MANAGER","CASHIER"]`, listed.Get("#.role").Raw)
	}
	assert.Equal(t, `[{"role":"CASHIER","shop":{"id":"`+shop+`"}}]`, ann.Get("viewer{staffRoles{role shop{id}}}").Get("staffRoles").Raw)
	assert.Equal(t, "NOT_FOUND phone", set(admin, testkit.Phone(99), "CASHIER").Refusal())
	assert.Equal(t, "INVALID phone", set(admin, "12", "CASHIER").Refusal())
	assert.Equal(t, "NOT_FOUND shopId", admin.Try(`setShopStaff(shopId:"x", phone:?, role:CASHIER)`, "", testkit.Phone(3)).Refusal())

	for range 2 {
		assert.Empty(t, set(admin, testkit.Phone(3), "null").Code())
	}
	manager.Leave()
	assert.Empty(t, staffOf(site, shop))
}

func TestAnInvitationWorksOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop := site.Shop()
	manager, people := site.Hire(1, "MANAGER", shop), site.Users(6)
	assert.Equal(t, "FORBIDDEN", manager.Try("inviteStaff(shopId:?, role:MANAGER)", "", shop).Code())
	invitation := manager.Must("inviteStaff(shopId:?, role:CASHIER)", "code expiresAt", shop)
	assert.WithinDuration(t, time.Now().Add(24*time.Hour), invitation.Get("expiresAt").Time(), time.Minute)
	code := invitation.Get("code").Str
	assert.Equal(t, "INVALID code", manager.Try("joinShop(code:?)", "", code).Refusal(), "a manager is not demoted by trying it")

	outcomes := make([]string, len(people))
	testkit.AtOnce(len(people), func(i int) {
		answer := people[i].Try("joinShop(code:?)", "staffMember{role}", " "+strings.ToLower(strings.ReplaceAll(code, "-", " ")))
		outcomes[i] = answer.Code() + answer.Payload().Get("staffMember.role").Str
	})
	assert.Equal(t, map[string]int{"CASHIER": 1, "WRONG_CODE": 5}, lo.CountValues(outcomes))
	assert.Len(t, staffOf(site, shop), 2)
}

func TestAnInvitationDiesWithItsDayOrItsManager(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, ann := site.Shop(), site.Admin(), site.User(9)
	old := invite(admin, shop, "MANAGER")
	site.Exec(`UPDATE staff_invitations SET expires_at = $1`, time.Now().Add(-time.Second))
	assert.Equal(t, "WRONG_CODE code", ann.Try("joinShop(code:?)", "", old).Refusal())

	dismissed, suspended := site.Hire(1, "MANAGER", shop), site.Hire(2, "MANAGER", shop)
	codes := []string{invite(dismissed, shop, "CASHIER"), invite(suspended, shop, "CASHIER"), "", "nonsense"}
	admin.Must("removeStaff(shopId:?, userId:?)", "", shop, dismissed.ID)
	admin.Must("suspendUser(id:?, until:?)", "", suspended.ID, time.Now().Add(time.Hour))
	for _, code := range codes {
		assert.Equal(t, "WRONG_CODE code", ann.Try("joinShop(code:?)", "", code).Refusal(), code)
	}
}

func TestAnyoneResignsAndAManagerRemovesOnlyCashiers(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop := site.Shop()
	manager, colleague := site.Hire(1, "MANAGER", shop), site.Hire(2, "MANAGER", shop)
	cashier, another := site.Hire(3, "CASHIER", shop), site.Hire(4, "CASHIER", shop)
	remove := func(by, whom *testkit.Client) string {
		return by.Try("removeStaff(shopId:?, userId:?)", "", shop, whom.ID).Code()
	}
	assert.Equal(t, "FORBIDDEN", remove(manager, colleague))
	assert.Equal(t, "FORBIDDEN", remove(cashier, another))
	for range 2 {
		assert.Empty(t, remove(manager, another))
		assert.Empty(t, remove(cashier, cashier))
		assert.Empty(t, remove(colleague, colleague))
	}
	assert.Equal(t, testkit.IDsOf(manager), staffOf(site, shop))
}

func TestRightsEndAtOnceOnEveryInstance(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop := site.Shop()
	manager := site.Hire(1, "MANAGER", shop)
	expect := func(code string) {
		for _, server := range site.Instances {
			assert.Equal(t, code, manager.At(server.URL).Try(`updateShop(id:?, input:{name:"Mine", closed:false})`, "", shop).Code())
			assert.Equal(t, code, manager.At(server.URL).Do(`{orders(filter:{shopId:?}){edges{cursor}}}`, shop).Code())
		}
	}
	expect("")
	site.Admin().Must("setShopStaff(shopId:?, phone:?, role:null)", "", shop, testkit.Phone(1))
	expect("FORBIDDEN")
}

func TestAShopsStaffIsBounded(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop := site.Shop()
	site.Exec(`INSERT INTO staff_members (shop_id, user_id, role) SELECT $1, u, 'CASHIER' FROM unnest($2::bigint[]) AS people(u)`,
		site.Row(ident.Shop, shop), site.LoadUsers(1000, 199))
	site.Hire(1, "CASHIER", shop)
	site.Hire(1, "MANAGER", shop)
	assert.Equal(t, "LIMIT_REACHED", site.Admin().Try("setShopStaff(shopId:?, phone:?, role:CASHIER)", "", shop, testkit.Phone(0)).Code())
}
