package system

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

const everything = `{viewer{phone orders{edges{node{id status voucher{seckill{stock} shop{name}}}}}}
	feed{edges{cursor node{id isLiked likeCount images{url} topLikers{id} author{isFollowing followerCount}}}}}`

// live gives a person a feed, a like and an order.
func live(t *testing.T, url string) *testkit.Client {
	guest := testkit.Connect(t, url)
	admin, reader, writer := guest.SignIn(testkit.Phone(0)), guest.SignIn(testkit.Phone(1)), guest.SignIn(testkit.Phone(2))
	reader.Follow(writer)
	writer.Publish("First")
	reader.Like(writer.Publish("Second"))
	sale := admin.NewSale(admin.NewShop("Noodle House", admin.NewType("Food"), 30, 120), 5, -time.Minute, time.Hour)
	reader.Must("seckillVoucher(id:?)", "", sale)
	require.Contains(t, reader.Do(everything).Body, `"isLiked":true`)
	return reader
}

func TestTheSameTokensGetTheSameAnswersAfterAKillWithNoRedis(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	check := func(t *testing.T, server *daemon.Tandian, emptyRedis func() error) {
		reader := live(t, server.URL)
		before := reader.Do(everything).Body
		require.NoError(t, server.Kill())
		require.NoError(t, emptyRedis())
		require.NoError(t, server.Start())
		assert.Equal(t, before, until(t, func() testkit.Answer { return reader.Do(everything) }).Body)
	}
	t.Run("embedded", func(t *testing.T) { check(t, serve(t), func() error { return nil }) })
	t.Run("PostgreSQL", func(t *testing.T) {
		redis, _ := testkit.OwnRedis(t)
		check(t, serve(t, "--database-url", testkit.NewDatabase(t), "--redis-url", redis.URL), redis.Flush)
	})
}

func TestAnInstanceLeftRunningThroughAnUpgradeStops(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	redis, _ := testkit.OwnRedis(t)
	database := testkit.NewDatabase(t)
	server := serve(t, "--database-url", database, "--redis-url", redis.URL)
	db := closing(sql.Open("postgres", database))(t)
	_, err := db.ExecContext(t.Context(), `INSERT INTO goose_db_version (version_id, is_applied) VALUES (29990101000000, true)`)
	require.NoError(t, err)
	testkit.Eventually(t, "the exit", func() bool { return !server.Running() })
	assert.Contains(t, server.Log(), "run a newer tandian")
}

func TestSIGTERMFinishesRequestsAndLetsSubscribersResume(t *testing.T) {
	t.Parallel()
	server := serve(t)
	guest := testkit.Connect(t, server.URL)
	reader, writer := guest.SignIn(testkit.Phone(1)), guest.SignIn(testkit.Phone(2))
	reader.Follow(writer)
	socket := reader.Open(testkit.WebSocket)
	events := reader.Subscribe(testkit.SSE, "feedUpdated{kind}")
	head := reader.Get("feed{headCursor}").Get("headCursor").Str
	finish := writer.Begin(`mutation{publishBlog(input:{title:"Late", content:"But whole."}){blog{id}}}`)

	require.NoError(t, server.Signal(syscall.SIGTERM))
	assert.Equal(t, 1001, socket.CloseCode())
	assert.Empty(t, events.End())
	late := finish().Payload().Get("blog.id").Str
	require.NotEmpty(t, late)
	require.NoError(t, server.Wait())

	require.NoError(t, server.Start())
	assert.Equal(t, late, reader.Subscribe(testkit.WebSocket, "feedUpdated(since:?){blogId}", head).Next().Get("blogId").Str)
}

// This test and the next are not parallel: they keep the cores busy, and would slow those that race a deadline.
func TestThousandsOfSubscribersLeaveNothingBehind(t *testing.T) {
	port, err := daemon.FreePort()
	require.NoError(t, err)
	server := serve(t, fmt.Sprint("--metrics-listen=127.0.0.1:", port))
	guest, metrics := testkit.Connect(t, server.URL), testkit.Connect(t, fmt.Sprint("http://127.0.0.1:", port))
	heap := func() float64 {
		for range 2 { // the second collection empties the pools
			metrics.Fetch("/debug/pprof/heap?gc=1")
		}
		return metrics.Metric("go_memstats_heap_alloc_bytes")
	}
	people := make([]*testkit.Client, 100)
	for i := range people {
		people[i] = guest.SignIn(testkit.Phone(1 + i))
	}
	goroutines, bytes := metrics.Metric("go_goroutines"), heap()

	for _, transport := range []testkit.Transport{testkit.WebSocket, testkit.SSE} {
		streams := make([]*testkit.Stream, testkit.Size(2000, 5000))
		testkit.InParallel(len(streams), 50, func(i int) { streams[i] = people[i%100].Subscribe(transport, "feedUpdated{kind}") })
		require.EqualValues(t, len(streams), metrics.Metric("tandian_subscriptions"))
		for _, stream := range streams {
			stream.Close()
		}
		testkit.Eventually(t, "the goroutines to end", func() bool { return metrics.Metric("go_goroutines") < goroutines+20 })
		// The runtime keeps about 600 bytes for each goroutine that it ever ran at once.
		testkit.Eventually(t, "the memory to return", func() bool { return heap() < bytes+12<<20 })
	}
}

func TestManyShopsImportInLittleMemory(t *testing.T) {
	testkit.NeedTime(t)
	redis, _ := testkit.OwnRedis(t)
	binary, err := daemon.Binary()
	require.NoError(t, err)
	for _, count := range []int{10_000, 100_000}[:testkit.Size(1, 2)] {
		var file strings.Builder
		file.WriteString("name,type,address,lat,lng\n")
		for i := range count {
			fmt.Fprintf(&file, "Noodle House %d,Type %d,%[1]d Lake Road,%.5[3]f,%.5[4]f\n", i, i%20, 30+float64(i%317)/1000, 120+float64(i%311)/1000)
		}
		command := exec.CommandContext(t.Context(), binary, "import", "shops", "/dev/stdin", "--database-url", testkit.NewDatabase(t), "--redis-url", redis.URL)
		var out strings.Builder
		command.Stdout, command.Env = &out, daemon.EnvWithoutSettings()
		input, err := command.StdinPipe()
		require.NoError(t, err)
		began := time.Now()
		require.NoError(t, command.Start())
		_, err = io.WriteString(input, file.String())
		require.NoError(t, err)
		peak, err := daemon.PeakMemory(command.Process.Pid) // it has read all but a pipe's worth, and cannot end yet
		require.NoError(t, errors.Join(err, input.Close(), command.Wait()))

		t.Logf("%d shops: %v, %d MB", count, time.Since(began), peak>>20)
		assert.Contains(t, out.String(), fmt.Sprint(count, " added"))
		assert.Less(t, peak, uint64(200<<20))
	}
}
