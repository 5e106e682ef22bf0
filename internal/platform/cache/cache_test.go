package cache_test

import (
	"crypto/rand"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
)

// shopLoad is in the cache's query for shops, and in no other.
const shopLoad = "open_hours"

func nameOf(c *testkit.Client, shop string) string {
	return c.Get("shop(id:?){name}", shop).Get("name").Str
}

func keyOf(site *testkit.Site, shop string) string {
	return site.Redis.Key(fmt.Sprint("shop:", site.Row(ident.Shop, shop)))
}

func TestUnknownIDsDoNotReachSQL(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, guest := site.Shop(), site.Guest()
	cost := site.Measure(func() {
		testkit.InParallel(500, 4, func(int) {
			query := ""
			for i := range 20 {
				query += fmt.Sprintf("s%d:shop(id:%q){name} ", i, ident.New([]byte(rand.Text())).Encode(ident.Shop, 1))
			}
			answer := guest.Do("{" + query + "}")
			assert.Empty(t, answer.Code())
			assert.NotContains(t, answer.Body, "name")
		})
	})
	assert.Empty(t, cost.SQL)
	assert.Zero(t, cost.Redis)

	site.FlushRedis()
	assert.Equal(t, "Noodle House", nameOf(guest, shop))
}

func TestAMissIsRememberedBriefly(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	author := site.User(1)
	blog := author.Publish("Gone")
	author.Must("deleteBlog(id:?)", "", blog)
	site.AwaitOutbox()
	cost := site.Measure(func() {
		for range 20 {
			assert.Equal(t, "null", site.Guest().Get("blog(id:?){id}", blog).Raw)
		}
	})
	assert.Equal(t, 1, cost.Matching("comment_count"))
	for _, key := range site.Keys("blog:*") {
		assert.LessOrEqual(t, kv.Direct(site.Redis).TTL(t.Context(), key).Val(), 30*time.Second)
	}
}

func TestFiveHundredReadersOfAColdShopCauseOneQuery(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, guest := site.Shop(), site.Guest()
	site.AwaitOutbox()
	testkit.AtOnce(500, func(int) { guest.Get("site{id}") }) // opens the connections
	site.FlushRedis()
	cost := site.Measure(func() { testkit.AtOnce(500, func(int) { assert.Equal(t, "Noodle House", nameOf(guest, shop)) }) })
	assert.Equal(t, 1, cost.Matching(shopLoad))
}

func TestAnAgeingEntryIsServedWhileOneWorkerRefreshesIt(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	shop, guest := site.Shop(), site.Guest()
	site.AwaitOutbox()
	nameOf(guest, shop)
	site.Exec(`UPDATE shops SET name = 'Refreshed'`)
	const refreshAtOffset = 9
	require.NoError(t, kv.Direct(site.Redis).SetRange(t.Context(), keyOf(site, shop), refreshAtOffset, string(make([]byte, 8))).Err())
	require.NoError(t, site.Redis.Delete(t.Context(), site.Redis.Key("dropped"))) // Memory would keep the old time.

	cost := site.Measure(func() {
		refresh := site.Hold(shopLoad, func() { nameOf(guest, shop) })
		testkit.AtOnce(50, func(int) { assert.Equal(t, "Noodle House", nameOf(guest, shop)) })
		refresh.Release()
		testkit.Eventually(t, "the refresh", func() bool { return nameOf(guest, shop) == "Refreshed" })
	})
	assert.Equal(t, 1, cost.Matching(shopLoad))
}

func TestShopsAreWarmedAtStartAndExpireApart(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin := site.Admin()
	food := admin.NewType("Food")
	shops := make([]string, 50)
	for i := range shops {
		shops[i] = admin.NewShop("Stall", food, 30, 120)
	}
	site.FlushRedis()
	site.Restart()

	var lives []time.Duration
	cost := site.Measure(func() {
		for _, shop := range shops {
			lives = append(lives, kv.Direct(site.Redis).TTL(t.Context(), keyOf(site, shop)).Val())
			nameOf(site.Guest(), shop)
		}
	})
	assert.Empty(t, cost.SQL)
	assert.Greater(t, slices.Max(lives)-slices.Min(lives), time.Minute)
	assert.LessOrEqual(t, slices.Max(lives), kv.MaxTTL)
}

func TestASlowReaderCannotStoreWhatAWriterReplaced(t *testing.T) {
	t.Parallel()
	for _, flush := range []bool{false, true} {
		t.Run(fmt.Sprint("flush ", flush), func(t *testing.T) {
			site := testkit.Start(t)
			admin, shop := site.Admin(), site.Shop()
			site.FlushRedis()
			reader := site.Hold(shopLoad, func() { nameOf(site.Guest(), shop) })
			admin.Must(`updateShop(id:?, input:{name:"New"})`, "", shop)
			site.AwaitOutbox()
			if flush {
				site.FlushRedis()
			}
			reader.Release()
			for range site.Instances {
				assert.Equal(t, "New", nameOf(site.Guest(), shop))
			}
		})
	}
}

func TestTheOutboxRepeatsAnInvalidationThatFailed(t *testing.T) {
	t.Parallel()
	redis, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis)
	writer := site.User(1)
	nickname := func(reader *testkit.Client) string {
		return reader.Get("user(id:?){nickname}", writer.ID).Get("nickname").Str
	}
	cached := func() string {
		return kv.Direct(site.Redis).Get(t.Context(), site.Redis.Key(fmt.Sprint("user:", writer.Row))).Val()
	}
	writer.Must(`updateProfile(input:{nickname:"Before"})`, "")
	site.AwaitOutbox()
	nickname(site.Guest())

	_, err := redis.Do("ACL", "SETUSER", "default", "-unlink")
	require.NoError(t, err)
	writer.Must(`updateProfile(input:{nickname:"After"})`, "")
	require.Contains(t, cached(), "Before")
	for range site.Instances {
		assert.Equal(t, "After", nickname(writer))
	}

	_, err = redis.Do("ACL", "SETUSER", "default", "+unlink")
	require.NoError(t, err)
	site.AwaitOutbox()
	assert.NotContains(t, cached(), "Before")
	for range site.Instances {
		assert.Equal(t, "After", nickname(site.Guest()))
	}
}

func TestWritersInAnyOrderLeaveTheCommittedValue(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	admin, shop := site.Admin(), site.Shop()
	for range 10 {
		testkit.AtOnce(10, func(i int) {
			admin.Must("updateShop(id:?, input:{averagePrice:?})", "", shop, i)
			nameOf(site.Guest(), shop)
		})
		assert.EqualValues(t, site.Number(`SELECT average_price FROM shops`), site.Guest().Get("shop(id:?){averagePrice}", shop).Get("averagePrice").Int())
	}
}

func TestEveryKeyExpires(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) { s.Demo, s.RateLimits, s.Instances = true, true, 1 })
	person := site.Guest().SignIn("13800000001")
	person.Must("seckillVoucher(id:?)", "", site.Sale(5))
	person.Must("recordVisit", "")
	site.User(2).Publish("Pushed")
	require.Empty(t, person.Do(`{shops(filter:{near:{latitude:30.25, longitude:120.16}}){edges{node{type{name} vouchers{edges{node{title}}}}}}
		hotBlogs{edges{node{isLiked topLikers{id} author{isFollowing}}}} feed{edges{node{title}}}}`).Code())

	keys := site.Keys("*")
	require.Greater(t, len(keys), 20)
	for _, key := range keys {
		assert.NotEqual(t, time.Duration(-1), kv.Direct(site.Redis).TTL(t.Context(), key).Val(), key)
	}
}
