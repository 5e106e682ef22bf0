package testkit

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
