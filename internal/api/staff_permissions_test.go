package api_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

// TestWhoMaySeeWhichField reads the fields whose answer depends on the viewer, through every root that leads to them.
func TestWhoMaySeeWhichField(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, admin, owner := site.Shop(), site.Admin(), site.User(1)
	hireStaff(site, shop)
	order := admin.Pay(owner.Buy(admin.NewVoucher(shop, 800, "")))
	code := owner.Get("order(id:?){redeemCode}", order).Get("redeemCode").Str

	const fields = "{redeemCode paymentReference steps{by{id}}}"
	// Each root says who gets the order through it.
	for _, root := range []struct{ field, path, readers string }{
		{`order(id:"` + order + `")` + fields, "order", "owner admin"},
		{`node(id:"` + order + `"){... on Order` + fields + `}`, "node", "owner admin"},
		{`viewer{orders{edges{node` + fields + `}}}`, "viewer.orders.edges.0.node", "owner"},
		{`orders(filter:{shopId:"` + shop + `"}){edges{node` + fields + `}}`, "orders.edges.0.node", "admin manager"},
		{`orderByCode(shopId:"` + shop + `", code:"` + code + `")` + fields, "orderByCode", "admin manager cashier"},
	} {
		readers := strings.Fields(root.readers)
		assert.Equal(t, readers, whoSees(site, root.field, root.path), root.path)
		for field, allowed := range map[string]string{"redeemCode": "owner", "paymentReference": "admin", "steps.1.by": "admin manager"} {
			assert.ElementsMatch(t, lo.Intersect(readers, strings.Fields(allowed)), whoSees(site, root.field, root.path+"."+field), root.path, field)
		}
	}
	page := `shop(id:"` + shop + `"){staff{role} sales(from:"2026-01-01", to:"2026-01-01"){paid} allVouchers{edges{cursor}}}`
	for _, field := range []string{"staff", "sales", "allVouchers.edges.0"} {
		assert.Equal(t, []string{"admin", "manager"}, whoSees(site, page, "shop."+field), field)
	}

	// These arguments are for admins, also at a manager's own shop.
	manager := site.User(4)
	for _, filter := range []string{`buyerPhone:"` + testkit.Phone(1) + `"`, `paymentReference:"paid"`} {
		assert.Equal(t, "FORBIDDEN", manager.Do("{orders(filter:{shopId:?, "+filter+"}){edges{cursor}}}", shop).Code())
	}
	assert.Equal(t, "FORBIDDEN", manager.Do("{orders{edges{cursor}}}").Code())
	assert.Equal(t, "FORBIDDEN", manager.Try("updateShop(id:?, input:{closed:true})", "", shop).Code())
}

// whoSees names those who get a value at a path of a root field.
func whoSees(site *testkit.Site, root, path string) (names []string) {
	for i, person := range castOf(site) {
		if person.Do("{"+root+"}").Get("data."+path).Value() != nil {
			names = append(names, castNames[i])
		}
	}
	return names
}

var castNames = []string{"guest", "stranger", "owner", "admin", "manager", "cashier", "another shop's manager"}

// castOf signs in the people of castNames.
func castOf(site *testkit.Site) []*testkit.Client {
	return []*testkit.Client{site.Guest(), site.User(2), site.User(1), site.Admin(), site.User(4), site.User(5), site.User(6)}
}

func hireStaff(site *testkit.Site, shop string) {
	admin := site.Admin()
	site.Hire(4, "MANAGER", shop)
	site.Hire(5, "CASHIER", shop)
	site.Hire(6, "MANAGER", admin.NewShop("Rival", admin.Get("shopTypes{id}").Get("0.id").Str, 30, 120))
}

// forWholeCast completes a row that gives the shop's staff no more than a stranger.
func forWholeCast(outcomes string) string {
	given := strings.Fields(outcomes)
	return strings.Join(append(given, slices.Repeat(given[1:2], len(castNames)-len(given))...), " ")
}
