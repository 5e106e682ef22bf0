package app_test

import (
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

func TestTheWholePathInMelbourne(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	cafes := testkit.SharedFile(t, "data/melbourne-cafes.csv")
	require.Contains(t, site.ImportShops(cafes, testkit.MelbourneColumns...), "2166 added")
	require.Contains(t, site.ImportShops(cafes, testkit.MelbourneColumns...), "0 added, 0 updated, 2166 unchanged")

	reader, writer := site.Guest().SignIn("138 0000 0001"), site.Guest().SignIn("+86 13800000002")
	reader.Follow(writer)
	events := reader.Subscribe(testkit.WebSocket, "feedUpdated{blog{id shop{name}}}")
	shop := writer.Get("shops(filter:{near:{latitude:-37.8109, longitude:144.96284}}){edges{node{id name}}}").Get("edges.0.node")
	first := writer.Must(`publishBlog(input:{title:"Flat white", content:"As it should be.", shopId:?})`, "blog{id}", shop.Get("id").Str).Get("blog.id").Str
	event := events.Next()
	assert.Equal(t, first, event.Get("blog.id").Str)
	assert.Equal(t, shop.Get("name").Str, event.Get("blog.shop.name").Str)

	second := writer.Publish("Back again")
	assert.Equal(t, []string{second, first}, reader.Feed(1))
	reader.Like(first)
	assert.JSONEq(t, fmt.Sprintf(`{"isLiked":true,"topLikers":[{"id":%q}]}`, reader.ID), reader.Get("blog(id:?){isLiked topLikers{id}}", first).Raw)

	sale, buyers := site.Admin().NewSale(shop.Get("id").Str, 10, -time.Minute, time.Hour), site.Users(100)
	var won atomic.Int32
	testkit.AtOnce(100, func(i int) {
		if code := buyers[i].Try("seckillVoucher(id:?)", "", sale).Code(); code == "" {
			won.Add(1)
		} else {
			assert.Equal(t, "SOLD_OUT", code)
		}
	})
	assert.EqualValues(t, 10, won.Load())
	testkit.Eventually(t, "ten orders", func() bool { return site.Number(`SELECT count(*) FROM orders`) == 10 })
	assert.Empty(t, site.Differences(false))
}

func TestTheDemoFillsAnEmptyDatabaseOnce(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) { s.Demo = true })
	blogs := site.Number(`SELECT count(*) FROM blogs`)
	site.Restart()
	assert.Equal(t, blogs, site.Number(`SELECT count(*) FROM blogs`))
	assert.NotEmpty(t, site.Guest().SignIn("13800000001").Feed(5))
	assert.Positive(t, site.Number(`SELECT count(*) FROM vouchers WHERE stock > 0`))
	assert.Empty(t, site.Differences(false))
}

func TestCheckFindsAndRepairsEveryCounter(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	sale, ann, bo := site.Sale(5), site.User(1), site.User(2)
	blog := ann.Publish("Counted")
	bo.Like(blog)
	bo.Follow(ann)
	bo.Must(`addComment(input:{blogId:?, content:"Once."})`, "", blog)
	bo.Must("seckillVoucher(id:?)", "", sale)
	counters := func() string {
		return bo.Do(`{blog(id:?){likeCount commentCount author{followerCount followingCount}}
			voucher(id:?){seckill{stock} shop{soldCount ratingCount}}}`, blog, sale).Body
	}
	before := counters()

	for _, damage := range []string{
		"blogs SET like_count = 7", "blogs SET comment_count = 7", "users SET follower_count = 7", "users SET following_count = 7",
		"vouchers SET stock = 1", "shops SET sold_count = 7", "shops SET rating_count = 7",
	} {
		site.Exec("UPDATE " + damage)
		status, _, complaint := site.Command("check")
		assert.Equal(t, 1, status, damage)
		assert.Contains(t, complaint, "differences found")
		status, _, _ = site.Command("check", "--repair")
		assert.Zero(t, status)
		_, out, _ := site.Command("check")
		assert.Equal(t, "no differences\n", out, damage)
		assert.Equal(t, before, counters(), damage)
	}
}

func TestTokenWorksBesideARunningServer(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	_, token, _ := site.Command("token", "138 0000 0000")
	admin := site.Guest()
	admin.Token = strings.TrimSpace(token)
	assert.True(t, admin.Get("viewer{isAdmin}").Get("isAdmin").Bool())
}

func TestAnOlderBinaryRefusesANewerDatabase(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	_, out, _ := site.Command("migrate")
	assert.Equal(t, "the database is up to date\n", out)
	site.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (99990101000000, true)`)
	site.Stop()
	for _, command := range []string{"migrate", "serve"} {
		status, _, complaint := site.Command(command)
		assert.Equal(t, 1, status)
		assert.Contains(t, complaint, "newer than this binary")
	}
}

func TestABadSettingStopsTheStartWithOneLineAndNoPassword(t *testing.T) {
	for _, name := range []string{"DATABASE_URL", "REDIS_URL"} {
		t.Setenv(name, "")
	}
	port, err := daemon.FreePort()
	require.NoError(t, err)
	nobody := fmt.Sprint("tandian:hunter2@127.0.0.1:", port)
	cases := map[string]string{
		"--database-url=postgres://" + nobody + "/db":                               "or neither",
		"--database-url=postgres://" + nobody + "/db --redis-url=redis://" + nobody: "PostgreSQL at 127.0.0.1",
		"--database-url=postgres://a:hunter2%zz@b/c --redis-url=redis://" + nobody:  "--database-url must look like",
		"--s3-url=ftp://" + nobody + "/images":                                      "--s3-url",
		"--time-zone=Mars":                                                          "--time-zone",
		"--currency=yuan":                                                           "--currency",
		"--admin-phones=12":                                                         "--admin-phones",
		"--order-ttl=soon":                                                          "--order-ttl",
		"--cors-origins=example":                                                    "--cors-origins",
		"--trusted-proxies=nginx":                                                   "--trusted-proxies",
		"--dev --listen=0.0.0.0:0":                                                  "--allow-public-dev",
	}
	if testkit.HasRealStores() {
		cases["--database-url="+testkit.NewDatabase(t)+" --redis-url=redis://"+nobody] = "no answer from Redis at 127.0.0.1"
	}
	for flags, cause := range cases {
		var complaint strings.Builder
		args := append([]string{"--data-dir", t.TempDir(), "--listen=127.0.0.1:0"}, strings.Fields(flags)...)
		assert.NotZero(t, app.Main(t.Context(), args, app.Console{Out: os.Stdout, Err: &complaint}), flags)
		assert.Contains(t, complaint.String(), cause)
		assert.Equal(t, 1, strings.Count(complaint.String(), "\n"), complaint.String())
		assert.NotContains(t, complaint.String(), "hunter2")
	}
}

func TestHelpAndVersion(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{"--help": "import shops", "serve --help": "TANDIAN_LISTEN", "--version": "tandian "} {
		var out strings.Builder
		assert.Zero(t, app.Main(t.Context(), strings.Fields(args), app.Console{Out: &out, Err: &out}))
		assert.Contains(t, out.String(), want)
	}
}

func TestAnIdleInstanceLooksForWorkInOneStatement(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	site.User(1).Publish("Dumplings")
	site.AwaitEvents()
	site.AwaitOutbox()
	testkit.Eventually(t, "three quiet seconds", func() bool {
		cost := site.MeasureWithJobs(func() { <-time.After(3 * time.Second) })
		return len(cost.SQL) <= 5 && cost.Matching("outbox_entries") > 0
	})
}
