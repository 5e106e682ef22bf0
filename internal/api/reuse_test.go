package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestOnlyACrowdOfGuestsSharesAnswers(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.MetricsListen = "127.0.0.1:0" })
	ann, guest := site.User(1), site.Guest()
	blog := ann.Publish("News")
	likes := func(c *testkit.Client) string { return c.Get("blog(id:?){likeCount isLiked}", blog).Raw }
	reused := func() float64 { return site.Metric("tandian_reused_answers_total") }

	require.JSONEq(t, `{"likeCount":0,"isLiked":false}`, likes(guest))
	ann.Must("likeBlog(id:?)", "", blog)
	require.JSONEq(t, `{"likeCount":1,"isLiked":false}`, likes(guest), "a quiet site answers afresh")
	require.Zero(t, reused())

	// inCrowd makes a request twice, in a second that has had enough guests for one of them to get an earlier answer.
	inCrowd := func(request func()) (reusedToo bool) {
		testkit.Eventually(t, "a crowd", func() bool {
			before := reused()
			testkit.InParallel(200, 8, func(int) { likes(guest) })
			return reused() > before
		})
		before := reused()
		request()
		request()
		return reused() > before
	}
	assert.False(t, inCrowd(func() { assert.JSONEq(t, `{"likeCount":1,"isLiked":true}`, likes(ann)) }), "a user's query")
	assert.False(t, inCrowd(func() { guest.Must(`recordVisit(visitorId:"a-visitor")`, "") }), "a mutation")
	assert.False(t, inCrowd(func() { guest.Send(http.MethodGet, "/graphql?query={feed{headCursor}}", "", nil) }), "a failure")
	inCrowd(func() { assert.JSONEq(t, `{"likeCount":1,"isLiked":false}`, likes(guest)) })

	ann.Must("unlikeBlog(id:?)", "", blog)
	testkit.Eventually(t, "the write to show", func() bool { return likes(guest) == `{"likeCount":0,"isLiked":false}` })
}
