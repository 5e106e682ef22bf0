package testkit

import "github.com/samber/lo"

// NewVoucher returns the ID of an ordinary voucher. more is further fields of its input, if any.
func (c *Client) NewVoucher(shop string, price int, more string, values ...any) string {
	c.t.Helper()
	call := `createVoucher(input:{shopId:?, title:"Lunch", price:?, faceValue:1000 ` + more + `})`
	return c.Must(call, "voucher{id}", append([]any{shop, price}, values...)...).Get("voucher.id").Str
}

// Buy returns the ID of a new order of an ordinary voucher.
func (c *Client) Buy(voucher string) string {
	c.t.Helper()
	return c.Must("buyVoucher(id:?)", "order{id}", voucher).Get("order.id").Str
}

// Pay confirms a payment whose reference is "paid " and the order's ID, and returns that ID.
func (c *Client) Pay(order string) string {
	c.t.Helper()
	c.Must("confirmOrderPayment(id:?, reference:?)", "", order, "paid "+order)
	return order
}

// Hire signs in person n, and makes them a MANAGER or CASHIER of a shop.
func (s *Site) Hire(n int, role, shop string) *Client {
	s.t.Helper()
	person := s.User(n)
	s.Admin().Must("setShopStaff(shopId:?, phone:?, role:"+role+")", "", shop, Phone(n))
	return person
}

// CodeOf returns the code of the person's own paid order.
func (c *Client) CodeOf(order string) string {
	c.t.Helper()
	return c.Get("order(id:?){redeemCode}", order).Get("redeemCode").Str
}

// Seckill tries for a flash sale.
func (c *Client) Seckill(sale string) Answer {
	return c.Try("seckillVoucher(id:?)", "order{id status}", sale)
}

// Win returns the ID of a new order of a flash sale, once that is stored.
func (c *Client) Win(sale string) string {
	c.t.Helper()
	order := c.Must("seckillVoucher(id:?)", "order{id}", sale).Get("order.id").Str
	Eventually(c.t, "the order is stored", func() bool { return c.StatusOf(order) == "UNPAID" })
	return order
}

// Rush has everyone try for a flash sale at once, and counts the answers by code.
func Rush(buyers []*Client, sale string) map[string]int {
	codes := make([]string, len(buyers))
	AtOnce(len(buyers), func(i int) { codes[i] = buyers[i].Seckill(sale).Code() })
	return lo.CountValues(codes)
}

// StatusOf returns the status of an order that the person may see.
func (c *Client) StatusOf(order string) string {
	return c.Get("order(id:?){status}", order).Get("status").Str
}

// StockOf returns what is left of a flash sale.
func (s *Site) StockOf(sale string) int {
	return int(s.Guest().Get("voucher(id:?){seckill{stock}}", sale).Get("seckill.stock").Int())
}

// LiveOrders counts the orders that hold stock or would.
func (s *Site) LiveOrders() int {
	return s.Number(`SELECT count(*) FROM orders WHERE status IN ('UNPAID', 'PAID', 'REDEEMED')`)
}
