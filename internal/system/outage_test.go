package system

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

func TestLifeGoesOnWithoutRedisAndHealsWithIt(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	for outage, steps := range map[string][2]func(*daemon.Process) error{
		"stopped": {(*daemon.Process).Kill, (*daemon.Process).Start},
		"frozen":  {(*daemon.Process).Freeze, (*daemon.Process).Thaw},
	} {
		t.Run(outage, func(t *testing.T) {
			t.Parallel()
			redis, onOwnRedis := testkit.OwnRedis(t)
			site := testkit.Start(t, onOwnRedis, func(s *testkit.Settings) { s.RateLimits = true })
			sale, reader, ann, bo := site.Sale(5), site.User(1), site.User(2), site.User(3)
			reader.Follow(ann)
			old, theirs := ann.Publish("Before"), bo.Publish("Unfollowed so far")
			view := func() string {
				return reader.Get("feed{edges{node{id isLiked likeCount topLikers{id} author{followerCount}}}}").Get("edges.#.node").Raw
			}
			view()
			events := reader.Subscribe(testkit.WebSocket, "feedUpdated{blogId}")

			require.NoError(t, steps[0](redis.Process))
			reader.Like(old)
			reader.Follow(bo)
			during := ann.Publish("During")
			assert.Empty(t, events.Next().Get("blogId").Str, "the follow resets the feed")
			assert.Equal(t, during, events.Next().Get("blogId").Str)
			want := fmt.Sprintf(`[{"id":%q,%s},{"id":%q,%[2]s},{"id":%[4]q,"isLiked":true,"likeCount":1,"topLikers":[{"id":%q}],"author":{"followerCount":1}}]`,
				during, `"isLiked":false,"likeCount":0,"topLikers":[],"author":{"followerCount":1}`, theirs, old, reader.ID)
			assert.Equal(t, want, view())
			assert.Equal(t, "UNAVAILABLE", reader.Try("seckillVoucher(id:?)", "", sale).Code())
			assert.Equal(t, "degraded", reader.Fetch("/readyz").Get("status").Str)

			require.NoError(t, steps[1](redis.Process))
			testkit.Eventually(t, "Redis to be back", func() bool {
				require.Equal(t, want, view())
				return site.Instances[0].Redis.IsCurrent() && site.Instances[1].Redis.IsCurrent()
			})
			site.AwaitReady()
			assert.Equal(t, want, view())
			assert.Equal(t, want, view())
			reader.Must("seckillVoucher(id:?)", "", sale)
			assert.Empty(t, site.Differences(false))
		})
	}
}

func TestRequestsFailWhilePostgresIsFrozenAndWorkAfter(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	postgres, onOwnPostgres := testkit.OwnPostgres(t)
	site := testkit.Start(t, onOwnPostgres)
	people := site.Users(100)
	blog := people[0].Publish("Before")

	require.NoError(t, postgres.Freeze())
	// A request that outlived its deadline would end in the client's own, as NO_ANSWER.
	testkit.AtOnce(len(people), func(i int) { assert.Equal(t, "UNAVAILABLE", people[i].Try("likeBlog(id:?)", "", blog).Code()) })
	assert.Equal(t, http.StatusServiceUnavailable, site.Guest().Fetch("/readyz").Status)
	assert.Equal(t, http.StatusOK, site.Guest().Fetch("/healthz").Status)

	require.NoError(t, postgres.Thaw())
	site.AwaitReady()
	testkit.AtOnce(len(people), func(i int) {
		assert.Empty(t, until(t, func() testkit.Answer { return people[i].Try("likeBlog(id:?)", "", blog) }).Code())
	})
	assert.EqualValues(t, 100, site.Guest().Get("blog(id:?){likeCount}", blog).Get("likeCount").Int())
	assert.Empty(t, site.Differences(false))
}

func TestASentinelFailoverUnderLoadLosesNothingAcknowledged(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	testkit.NeedRealStores(t)
	sentinel, err := daemon.StartSentinel()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, sentinel.Close()) })
	site := testkit.Start(t, func(s *testkit.Settings) { s.RedisURL = sentinel.URL })
	sale, author, people := site.Sale(200), site.User(1), site.Users(300)
	blog := author.Publish("Popular")

	var done atomic.Int32
	var load sync.WaitGroup
	orders := make([]string, len(people))
	load.Go(func() {
		testkit.InParallel(len(people), 16, func(i int) {
			people[i].Like(blog)
			people[i].Follow(author)
			answer := until(t, func() testkit.Answer { return people[i].Try("seckillVoucher(id:?)", "order{id status}", sale) })
			if answer.Payload().Get("order.status").Str == "UNPAID" {
				orders[i] = answer.Payload().Get("order.id").Str
			}
			done.Add(1)
		})
	})
	testkit.Eventually(t, "the sale to be under way", func() bool { return done.Load() > 100 })
	require.NoError(t, sentinel.Failover())
	load.Wait()
	site.AwaitReady()

	assert.Equal(t, `{"likeCount":300,"author":{"followerCount":300}}`, author.Get("blog(id:?){likeCount author{followerCount}}", blog).Raw)
	for i, order := range orders {
		assert.Equal(t, `[true]`, people[i].Get("feed{edges{node{isLiked}}}").Get("edges.#.node.isLiked").Raw)
		if order != "" {
			assert.Equal(t, "UNPAID", people[i].Get("order(id:?){status}", order).Get("status").Str)
		}
	}
	assert.LessOrEqual(t, site.Number(`SELECT count(*) FROM orders`), 200)
	testkit.Eventually(t, "a clean check", func() bool { return site.Differences(false) == "" })
}
