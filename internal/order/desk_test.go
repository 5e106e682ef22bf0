package order_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/order"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/testkit"
)

func TestEveryFilterOfTheDeskAgreesWithAScan(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, buyers, random := site.Admin(), site.Users(3), rand.New(rand.NewPCG(1, 0))
	shops := []string{site.Shop(), admin.NewShop("Branch", admin.NewType("Bars"), 30, 120)}
	vouchers := []string{admin.NewVoucher(shops[0], 1, ""), admin.NewVoucher(shops[1], 1, ""), admin.NewVoucher(shops[0], 1, "")}
	statuses := []string{"FAILED", "CANCELLED", "REDEEMED", "REFUND_DUE"}
	began := time.Now().Truncate(time.Second).Add(-48 * time.Hour)
	moment := func(n int) time.Time { return began.Add(time.Duration(n) * 4 * time.Hour) }

	// Many orders share a time, so that pages end among equals.
	type placed struct {
		order.Ticket
		buyer, voucher, status, moment int
	}
	all := lo.Times(120, func(i int) placed {
		p := placed{buyer: random.IntN(3), voucher: random.IntN(3), status: random.IntN(4), moment: i / 10}
		p.Ticket = order.Ticket{
			Key: int64(i + 1), Buyer: buyers[p.buyer].Row, Voucher: site.Row(ident.Voucher, vouchers[p.voucher]), At: moment(p.moment).UnixMicro(),
		}
		site.Exec(`INSERT INTO orders (id, buyer_id, voucher_id, created_at, status, payment_reference, flash, price, pay_by)
			VALUES ($1, $2, $3, $4, $5, $6, false, 1, 0)`,
			p.Key, p.Buyer, p.Voucher, p.At, statuses[p.status], fmt.Sprint("bank ", p.Key))
		return p
	})
	slices.Reverse(all)

	manager := site.Hire(1, "MANAGER", shops[0])
	cost := func(first int) int {
		const page = "orders(filter:{shopId:?}, first:?){edges{node{buyer{id} voucher{id} steps{by{id}}}}}"
		manager.Get(page, shops[0], first)
		return len(site.Measure(func() { manager.Get(page, shops[0], first) }).SQL)
	}
	assert.Equal(t, cost(1), cost(50))
	for range 20 { // A shop with many vouchers is read another way.
		admin.NewVoucher(shops[0], 1, "")
	}
	assert.Equal(t, cost(1)+1, cost(50), "the last day is too short for the long page, which costs one more query")

	for range 40 {
		matching, filter := slices.Clone(all), ""
		sometimes := func(oneIn int, field string, value any, keep func(placed) bool) {
			if random.IntN(oneIn) == 0 {
				filter += fmt.Sprintf(" %s:%q", field, value)
				matching = lo.Filter(matching, func(p placed, _ int) bool { return keep(p) })
			}
		}
		like, from := all[random.IntN(len(all))], random.IntN(6)
		sometimes(3, "shopId", shops[like.voucher%2], func(p placed) bool { return p.voucher%2 == like.voucher%2 })
		sometimes(3, "voucherId", vouchers[like.voucher], func(p placed) bool { return p.voucher == like.voucher })
		sometimes(3, "buyerPhone", testkit.Phone(1000 + like.buyer)[3:], func(p placed) bool { return p.buyer == like.buyer })
		sometimes(6, "paymentReference", fmt.Sprint("bank ", like.Key), func(p placed) bool { return p.Key == like.Key })
		sometimes(3, "from", moment(from).Format(time.RFC3339), func(p placed) bool { return p.moment >= from })
		sometimes(3, "to", moment(from+5).Format(time.RFC3339), func(p placed) bool { return p.moment < from+5 })
		wanted := []int{1, 2, 3}
		if random.IntN(2) == 0 {
			wanted = []int{like.status, random.IntN(4)}
			filter += fmt.Sprintf(" statuses:[%s, %s]", statuses[wanted[0]], statuses[wanted[1]])
		}
		expected := lo.FilterMap(matching, func(p placed, _ int) (string, bool) { return p.ID(site.IDs), slices.Contains(wanted, p.status) })
		assert.Equal(t, strings.Join(expected, " "), strings.Join(admin.IDs("orders(filter:{"+filter+"}, PAGE) EDGES", "", 13), " "), filter)
	}

	for _, nothing := range []string{`shopId:"x"`, `voucherId:"x"`, `buyerPhone:"13912345678"`} {
		assert.Empty(t, admin.IDs("orders(filter:{"+nothing+"}, PAGE) EDGES", "", 5), nothing)
	}
	for _, bad := range []string{`buyerPhone:"12"`, `paymentReference:"\u0000"`, `from:"2026-01-02T00:00:00Z", to:"2026-01-01T00:00:00Z"`} {
		assert.Equal(t, "BAD_USER_INPUT", admin.Do("{orders(filter:{"+bad+"}){edges{cursor}}}").Code(), bad)
	}
	assert.Empty(t, manager.IDs("orders(filter:{shopId:?, voucherId:?}, PAGE) EDGES", "", 5, shops[0], vouchers[1]), "another shop's voucher")
}
