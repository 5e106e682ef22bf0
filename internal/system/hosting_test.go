package system

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/testkit"
)

// closing returns a function that checks a server's start, and closes the server with the test.
func closing[S io.Closer](server S, err error) func(*testing.T) S {
	return func(t *testing.T) S {
		require.NoError(t, err)
		t.Cleanup(func() { assert.NoError(t, server.Close()) })
		return server
	}
}

// openStores runs a command that opens both stores, and returns its status and what it said on standard error.
func openStores(t *testing.T, databaseURL, redisURL string, flags ...string) (int, string) {
	var said strings.Builder
	args := append([]string{"webhook-secret", "--database-url=" + databaseURL, "--redis-url=" + redisURL}, flags...)
	return app.Main(t.Context(), args, app.Console{Out: io.Discard, Err: &said}), said.String()
}

// assertRefused checks that a start stops with one line, which names the remedy and no password.
func assertRefused(t *testing.T, remedy, databaseURL, redisURL string, flags ...string) {
	t.Helper()
	status, said := openStores(t, databaseURL, redisURL, flags...)
	lines := strings.Split(strings.TrimSpace(said), "\n")
	assert.Equal(t, 1, status, said)
	assert.Contains(t, lines[len(lines)-1], remedy)
	assert.NotContains(t, said, "hunter")
}

// busyHour has people sign in, like, comment, follow and buy all at once, and checks that every call counted.
func busyHour(t *testing.T, site *testkit.Site, people int) {
	author, sale := site.User(1), site.Sale(people)
	blog := author.Publish("小笼包")
	testkit.AtOnce(people, func(i int) {
		person := site.Guest().SignIn(testkit.Phone(100 + i))
		person.Like(blog)
		person.Follow(author)
		person.Must(`addComment(input:{blogId:?, content:"好吃"})`, "", blog)
		person.Must("seckillVoucher(id:?)", "", sale)
		assert.Equal(t, []string{blog}, person.Feed(5))
	})
	counts := author.Get("blog(id:?){title likeCount commentCount author{followerCount}}", blog)
	assert.Equal(t, "小笼包", counts.Get("title").Str)
	for _, count := range []string{"likeCount", "commentCount", "author.followerCount"} {
		assert.EqualValues(t, people, counts.Get(count).Int(), count)
	}
	testkit.Eventually(t, "every order", func() bool { return site.Number(`SELECT count(*) FROM orders`) == people })
	testkit.Eventually(t, "a clean check", func() bool { return site.Differences(false) == "" })
	for _, instance := range site.Instances {
		assert.Zero(t, instance.DB.Deadlocks())
	}
}
