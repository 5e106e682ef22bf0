package main

import (
	"context"
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	deskOrders = 1_000_000
	// The first shop is a large one, with this many vouchers and a fifth of all orders. Every other shop has one voucher.
	largeShopVouchers = 100
	deskPage          = 20
	deskFields        = "id status price createdAt buyer{nickname} voucher{title} steps{status at}"
)

// measureOrders times the order desk, a year of sales and the deals page, on a year of orders.
func measureOrders(ctx context.Context, o options, t *tandian) error {
	count := int(deskOrders * min(o.scale, 1))
	log.Printf("loading %d orders", count)
	if err := t.loadOrders(ctx, count); err != nil {
		return fmt.Errorf("loading orders: %w", err)
	}
	on, results, first := t.server(), &table{}, 0
	on.connections = 4
	for range o.rounds {
		for _, kind := range t.deskKinds(count) {
			err := results.measure(ctx, kind.name, on, o.duration, func() (pass, error) {
				first += 1009 // Each pass begins at another order.
				return pass{count: count, step: func(i int, send sender) error {
					return expect(send(kind.request((first+i)*7919%count)), kind.want)
				}}, nil
			})
			if err != nil {
				return fmt.Errorf("%s: %w", kind.name, err)
			}
		}
	}
	results.print()
	return nil
}

// deskKind makes a request with one order in mind. Its answer must contain want.
type deskKind struct {
	name, want string
	request    func(order int) []byte
}

func (t *tandian) deskKinds(count int) []deskKind {
	const fullPage = `"hasNextPage":true`
	query := fmt.Sprintf("query($f:OrderFilter){orders(filter:$f,first:%d){edges{node{%s}} pageInfo{hasNextPage}}}", deskPage, deskFields)
	desk := func(name, want string, filter func(order int) string) deskKind {
		return deskKind{"Orders: " + name, want, func(order int) []byte { return graphQL(t.data.admin(), query, `"f":{`+filter(order)+"}") }}
	}
	always := func(filter string) func(int) string { return func(int) string { return filter } }
	shopID := func(shop int) string { return fmt.Sprintf(`"shopId":%q`, t.stores.IDs.Encode(ident.Shop, rowOf(shop))) }
	week := func(order int) string {
		from := time.Now().AddDate(0, 0, -8-order%350)
		return fmt.Sprintf(`"from":%q,"to":%q`, from.Format(time.RFC3339), from.AddDate(0, 0, 7).Format(time.RFC3339))
	}
	before := func(order int) string {
		return fmt.Sprintf(`"to":%q`, time.Now().AddDate(0, 0, -order%300).Format(time.RFC3339))
	}
	ledger := func(name string, more func(order int) string) deskKind {
		const query = "query($from:Time!,$to:Time!,$shopId:ID){ledger(from:$from,to:$to,shopId:$shopId,first:20){" +
			"edges{node{at kind amount reference by{nickname} order{number voucher{title}}}} pageInfo{hasNextPage}}}"
		return deskKind{name, fullPage, func(order int) []byte { return graphQL(t.data.admin(), query, week(order)+more(order)) }}
	}
	aMonth := func(name, want, field string) deskKind {
		return deskKind{name, want, func(order int) []byte {
			days := fmt.Sprintf(`"from":%q,"to":%q`, t.stores.Site.Day(-30-order%300), t.stores.Site.Day(-order%300))
			return graphQL(t.data.admin(), "query($from:Date!,$to:Date!){"+field+"}", days)
		}}
	}
	return []deskKind{
		ledger("Ledger: a page", always("")),
		ledger("Ledger: a page of the large shop", always(","+shopID(0))),
		aMonth("A month of salesByShop, 100 shops", fullPage,
			"salesByShop(from:$from,to:$to,first:100){edges{node{shop{name} paid refunded redeemed}} pageInfo{hasNextPage}}"),
		aMonth("A month of the site's sales", `"paid":`, "sales(from:$from,to:$to){date paid refunded redeemed}"),
		desk("no filter", fullPage, always("")),
		desk("refunds owed", "REFUND_DUE", always(`"statuses":["REFUND_DUE"]`)),
		desk("a week", fullPage, week),
		desk("a small shop", "createdAt", func(order int) string { return shopID(1 + order%(t.data.shops-1)) }),
		desk("the large shop", fullPage, always(shopID(0))),
		desk("the large shop, earlier pages", fullPage, func(order int) string { return shopID(0) + "," + before(order) }),
		desk("the large shop, refunds owed", "REFUND_DUE", always(shopID(0)+`,"statuses":["REFUND_DUE"]`)),
		desk("the large shop, a week", fullPage, func(order int) string { return shopID(0) + "," + week(order) }),
		desk("a voucher", "createdAt", func(order int) string {
			return fmt.Sprintf(`"voucherId":%q`, t.stores.IDs.Encode(ident.Voucher, rowOf(order%largeShopVouchers)))
		}),
		desk("a phone", "createdAt", func(order int) string { return fmt.Sprintf(`"buyerPhone":%q`, phone(order%min(t.data.users, count))) }),
		desk("a payment", "createdAt", func(order int) string { return fmt.Sprintf(`"paymentReference":"payment %d"`, order-order%10+3) }),
		{"A year of the large shop's sales", `"paid":`, func(int) []byte {
			return graphQL(t.data.admin(), "query($id:ID!,$from:Date!,$to:Date!){shop(id:$id){sales(from:$from,to:$to){date paid refunded redeemed}}}",
				fmt.Sprintf(`%s,"from":%q,"to":%q`, t.idVariable(ident.Shop, 0), t.stores.Site.Day(-365), t.stores.Site.Day(0)))
		}},
		{"Deals, newest", fullPage, func(int) []byte { return graphQL(0, "{vouchers{edges{node{title}} pageInfo{hasNextPage}}}", "") }},
		{"Deals, nearest", `"title"`, func(order int) []byte {
			return graphQL(0, "query($f:VoucherFilter){vouchers(filter:$f){edges{node{title}}}}", `"f":{`+nearShop(order%t.data.shops)+"}")
		}},
	}
}

// loadOrders spreads orders over the past year. A fifth were never paid, one in 997 is REFUND_DUE, and most are redeemed.
func (t *tandian) loadOrders(ctx context.Context, count int) error {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	statements := strings.NewReplacer(
		"{count}", strconv.Itoa(count), "{users}", strconv.Itoa(t.data.users), "{shops}", strconv.Itoa(t.data.shops),
		"{large}", strconv.Itoa(largeShopVouchers), "{zone}", t.stores.Site.Zone.String(),
	).Replace(`
		INSERT INTO vouchers (shop_id, title, price, face_value)
		SELECT greatest(1, n - {large} + 1), 'Lunch for two', 5000, 10000 FROM generate_series(1, {large} + {shops} - 1) n;

		INSERT INTO orders (id, buyer_id, voucher_id, flash, price, created_at, pay_by, status, payment_reference)
		SELECT hashint8extended(n, 0) & 9223372036854775807, n % {users} + 1, voucher, false, 5000, micros, micros + 900000000,
			status, CASE WHEN paid THEN 'payment ' || n END
		FROM generate_series(0::bigint, {count} - 1) n,
			LATERAL (SELECT now() - interval '365 days' * (1 - n::float8 / {count}) AS at, n % 10 > 1 AS paid) a,
			LATERAL (SELECT (extract(epoch FROM at) * 1e6)::bigint AS micros,
				CASE WHEN n / 10 % 5 = 0 THEN 1 + n / 50 % {large} ELSE {large} + 1 + (n - n / 50 * 10) % ({shops} - 1) END AS voucher,
				CASE WHEN n % 10 = 0 THEN 'EXPIRED' WHEN n % 10 = 1 THEN 'CANCELLED' WHEN n % 997 = 2 THEN 'REFUND_DUE'
					WHEN n % 10 = 2 THEN 'PAID' WHEN n % 10 = 3 THEN 'REFUNDED' ELSE 'REDEEMED' END AS status) b;

		INSERT INTO order_steps (order_id, status, at, user_id, kind, amount, booked_at, voucher_id)
		SELECT id, 'PAID', created_at, 0, 'PAID', price, created_at, voucher_id FROM orders WHERE payment_reference IS NOT NULL;

		INSERT INTO order_steps (order_id, status, at, user_id, kind, amount, booked_at, voucher_id)
		SELECT id, status, created_at, 0, status, price, created_at, voucher_id FROM orders WHERE status IN ('REDEEMED', 'REFUNDED');

		INSERT INTO order_steps (order_id, status, at, user_id)
		SELECT id, status, created_at, 0 FROM orders WHERE status IN ('EXPIRED', 'CANCELLED', 'REFUND_DUE');

		INSERT INTO daily_sales (shop_id, day, paid, refunded, redeemed)
		SELECT shop_id, to_char(to_timestamp(created_at / 1e6) AT TIME ZONE '{zone}', 'YYYY-MM-DD'), sum(o.price),
			sum(o.price * (status = 'REFUNDED')::int), sum(o.price * (status = 'REDEEMED')::int)
		FROM orders o JOIN vouchers v ON v.id = o.voucher_id WHERE payment_reference IS NOT NULL GROUP BY 1, 2`)
	err := t.stores.DB.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		for statement := range strings.SplitSeq(statements, ";") {
			if _, err := tx.Exec(ctx, statement); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return t.tidy(ctx)
}
