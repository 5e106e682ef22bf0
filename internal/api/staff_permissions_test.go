package api_test

import (
	"slices"
	"strings"
	"testing"
	"time"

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
		{`order(id:"` + order + `")` + fields, "order", "owner admin SUPPORT FINANCE"},
		{`node(id:"` + order + `"){... on Order` + fields + `}`, "node", "owner admin SUPPORT FINANCE"},
		{`viewer{orders{edges{node` + fields + `}}}`, "viewer.orders.edges.0.node", "owner"},
		{`orders(filter:{shopId:"` + shop + `"}){edges{node` + fields + `}}`, "orders.edges.0.node", "admin manager SUPPORT FINANCE"},
		{`orderByCode(shopId:"` + shop + `", code:"` + code + `")` + fields, "orderByCode", "admin manager cashier"},
	} {
		readers := strings.Fields(root.readers)
		assert.Equal(t, readers, whoSees(site, root.field, root.path), root.path)
		for field, allowed := range map[string]string{"redeemCode": "owner", "paymentReference": "admin SUPPORT FINANCE", "steps.1.by": "admin manager SUPPORT FINANCE"} {
			assert.ElementsMatch(t, lo.Intersect(readers, strings.Fields(allowed)), whoSees(site, root.field, root.path+"."+field), root.path, field)
		}
	}
	page := `shop(id:"` + shop + `"){staff{role} sales(from:"2026-01-01", to:"2026-01-01"){paid} allVouchers{edges{cursor}}}`
	for field, readers := range map[string]string{"staff": "admin manager CATALOG", "sales": "admin manager FINANCE", "allVouchers.edges.0": "admin manager"} {
		assert.Equal(t, strings.Fields(readers), whoSees(site, page, "shop."+field), field)
	}
	admin.Must("suspendUser(id:?, until:?)", "", site.User(9).ID, time.Now().Add(time.Hour))
	profile := `user(id:"` + site.User(9).ID + `"){phone suspendedUntil}`
	assert.Equal(t, []string{"admin", "SUPPORT"}, whoSees(site, profile, "user.phone"))
	assert.Equal(t, []string{"admin", "MODERATOR"}, whoSees(site, profile, "user.suspendedUntil"))
	assert.Equal(t, []string{"admin"}, whoSees(site, `user(id:"`+admin.ID+`"){phone}`, "user.phone"))
	claim := owner.Must(`claimShop(id:?, note:"Mine")`, "shopRequest{id}", shop).Get("shopRequest.id").Str
	assert.Equal(t, []string{"owner", "admin", "CATALOG"}, whoSees(site, `node(id:"`+claim+`"){id}`, "node"))

	// These arguments are not for managers, even at their own shop.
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
			names = append(names, slices.Concat(castNames, siteRoles)[i])
		}
	}
	return names
}

var castNames = []string{"guest", "stranger", "owner", "admin", "manager", "cashier", "another shop's manager"}

var siteRoles = []string{"MODERATOR", "CATALOG", "SUPPORT", "FINANCE"}

// castOf signs in the people of castNames, and then one for each role on the site.
func castOf(site *testkit.Site) []*testkit.Client {
	cast := []*testkit.Client{site.Guest(), site.User(2), site.User(1), site.Admin(), site.User(4), site.User(5), site.User(6)}
	for i := range siteRoles {
		cast = append(cast, site.User(20+i))
	}
	return cast
}

func hireStaff(site *testkit.Site, shop string) {
	admin := site.Admin()
	for i, role := range siteRoles {
		site.Teammate(20+i, role)
	}
	site.Hire(4, "MANAGER", shop)
	site.Hire(5, "CASHIER", shop)
	site.Hire(6, "MANAGER", admin.NewShop("Rival", admin.Get("shopTypes{id}").Get("0.id").Str, 30, 120))
}

// forWholeCast completes a row that gives the shop's staff no more than a stranger, and adds the roles on the site.
func forWholeCast(field, outcomes string) string {
	given := strings.Fields(outcomes)
	stranger, admin := given[1], given[3]
	given = append(given, slices.Repeat([]string{stranger}, len(castNames)-len(given))...)
	for _, role := range siteRoles {
		given = append(given, lo.Ternary(slices.Contains(strings.Fields(byRole[role]), field), admin, stranger))
	}
	return strings.Join(given, " ")
}
