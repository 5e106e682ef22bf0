package testkit

import "time"

// Comment returns the ID of a new comment.
func (c *Client) Comment(blog, content string) string {
	c.t.Helper()
	return c.Must("addComment(input:{blogId:?, content:?})", "commentEdge{node{id}}", blog, content).Get("commentEdge.node.id").Str
}

// TryToLeave asks for a login code, and tries to delete the account with it.
func (c *Client) TryToLeave() Answer {
	c.t.Helper()
	code := c.Must("sendLoginCode(phone:?)", "devCode", c.Get("viewer{phone}").Get("phone").Str).Get("devCode").Str
	return c.Try("deleteAccount(code:?)", "", code)
}

// Leave deletes the account.
func (c *Client) Leave() {
	c.t.Helper()
	c.must(c.TryToLeave())
}

// AwaitEvents waits until the consumers have handled every event that has occurred.
func (s *Site) AwaitEvents() {
	s.t.Helper()
	Eventually(s.t, "the consumers", func() bool {
		return s.Number(`SELECT count(*) FROM events WHERE occurred_at <= $1`, time.Now().UnixMicro()) == 0
	})
}
