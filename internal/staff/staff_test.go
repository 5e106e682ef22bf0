package staff_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/testkit"
)

func TestAManagerChangesCashiersAndOnlyAdminsChangeManagers(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin := site.Shop(), site.Admin()
	manager, colleague, ann := site.Hire(1, "MANAGER", shop), site.Hire(2, "MANAGER", shop), site.User(3)
	set := func(by *testkit.Client, phone, role string) testkit.Answer {
		return by.Try("setShopStaff(shopId:?, phone:?, role:"+role+")", "shop{staff{role user{id}}}", shop, phone)
	}
	for range 2 {
		listed := set(manager, "138 0000 0003", "CASHIER").Payload().Get("shop.staff")
		assert.Equal(t, testkit.IDsOf(manager, colleague, ann), testkit.Strings(listed.Get("#.user.id")))
		assert.Equal(t, `["MANAGER","MANAGER","CASHIER"]`, listed.Get("#.role").Raw)
	}
	assert.Equal(t, `[{"role":"CASHIER","shop":{"id":"`+shop+`"}}]`, ann.Get("viewer{staffRoles{role shop{id}}}").Get("staffRoles").Raw)

	assert.Equal(t, "FORBIDDEN", set(manager, testkit.Phone(3), "MANAGER").Code())
	assert.Equal(t, "FORBIDDEN", set(manager, testkit.Phone(2), "CASHIER").Code())
	assert.Equal(t, "FORBIDDEN", set(manager, testkit.Phone(2), "null").Code())
	assert.Equal(t, "NOT_FOUND phone", set(manager, testkit.Phone(99), "CASHIER").Refusal())
	assert.Equal(t, "INVALID phone", set(manager, "12", "CASHIER").Refusal())
	assert.Equal(t, "NOT_FOUND shopId", admin.Try(`setShopStaff(shopId:"x", phone:?, role:CASHIER)`, "", testkit.Phone(3)).Refusal())

	for range 2 {
		assert.Empty(t, set(manager, testkit.Phone(3), "null").Code())
	}
	assert.Equal(t, "[]", ann.Get("viewer{staffRoles{role}}").Get("staffRoles").Raw)
	assert.Empty(t, set(admin, testkit.Phone(2), "CASHIER").Code())
	require.NoError(t, site.Writer.Tx(t.Context(), func(ctx context.Context, tx *outbox.Tx) error {
		return testkit.FeaturesOf(site).Staff.RemoveUser(ctx, tx, manager.Row)
	}))
	assert.Equal(t, `[{"role":"CASHIER"}]`, admin.Get("shop(id:?){staff{role}}", shop).Get("staff").Raw)
	assert.Equal(t, "[]", set(admin, testkit.Phone(2), "null").Payload().Get("shop.staff").Raw)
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
