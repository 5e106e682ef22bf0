package api_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestOnlyACrowdOfGuestsSharesAnswers(t *testing.T) {
	t.Parallel()
	withMetrics := func(s *testkit.Settings) { s.MetricsListen = "127.0.0.1:0" }
	// shares tells whether any of some equal requests got an earlier answer.
	shares := func(site *testkit.Site, request func()) bool {
		before := site.Metric("tandian_reused_answers_total")
		for range 20 {
			request()
		}
		return site.Metric("tandian_reused_answers_total") > before
	}
	quiet := testkit.Start(t, testkit.OneInstance, withMetrics)
	assert.False(t, shares(quiet, func() { quiet.Guest().Get("shopTypes{name}") }), "a quiet site")

	site := testkit.Start(t, testkit.OneInstance, withMetrics, func(s *testkit.Settings) { s.CrowdFrom = 0 })
	ann, guest := site.User(1), site.Guest()
	blog := ann.Publish("News")
	ann.Must("likeBlog(id:?)", "", blog)
	likes := func(c *testkit.Client) string { return c.Get("blog(id:?){likeCount isLiked}", blog).Raw }

	assert.True(t, shares(site, func() {
		assert.JSONEq(t, `{"likeCount":1,"isLiked":false}`, likes(guest))
		assert.JSONEq(t, `{"likeCount":1,"isLiked":true}`, likes(ann))
	}), "a guest's query")
	assert.False(t, shares(site, func() { likes(ann) }), "a user's query")
	assert.False(t, shares(site, func() { guest.Must(`recordVisit(visitorId:"a-visitor")`, "") }), "a mutation")
	assert.False(t, shares(site, func() {
		assert.Equal(t, "UNAUTHENTICATED", guest.Fetch("/graphql?query={feed{headCursor}}").Code())
	}), "a failure")

	ann.Must("unlikeBlog(id:?)", "", blog)
	testkit.Eventually(t, "the write to show", func() bool { return likes(guest) == `{"likeCount":0,"isLiked":false}` })
}
