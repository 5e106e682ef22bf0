package cache_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestWarmPagesMakeOneTripToRedisAndTheFeedTwo(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	reader, author := site.User(1), site.User(2)
	reader.Follow(author)
	for i := range 12 {
		reader.Like(author.Publish(fmt.Sprint("Blog ", i)))
	}
	site.AwaitEvents()
	site.AwaitOutbox()
	const edges = "{edges{node{title isLiked topLikers{nickname} author{nickname isFollowing}}}}"
	for field, trips := range map[string]int{"hotBlogs": 1, "feed": 2} {
		// The ranking ages in under a second, so a reading may have to fetch it.
		testkit.Eventually(t, field+" from memory", func() bool {
			cost := site.Measure(func() { require.Len(t, reader.Get(field+edges).Get("edges").Array(), 10) })
			return len(cost.SQL) == 0 && cost.Redis == trips
		})
	}
}

func TestMemoryHoldsNoMoreThanItsSetting(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.CacheMegabytes, s.MetricsListen = 1, "127.0.0.1:0" })
	blogs := site.LoadBlogs(slices.Repeat([]int64{site.User(1).Row}, 200))
	site.Exec(`UPDATE blogs SET content = $1`, strings.Repeat("探", 10_000))
	const fromMemory = `tandian_cache_lookups_total{cache="blog",result="memory"}`
	for range 2 {
		for _, blog := range blogs {
			require.Equal(t, blog, site.Guest().Get("blog(id:?){id}", blog).Get("id").Str)
		}
	}
	assert.Less(t, site.Metric(fromMemory), 70.0, "a megabyte holds 34 of these blogs")
	for range 5 {
		site.Guest().Get("blog(id:?){id}", blogs[0])
	}
	assert.Positive(t, site.Metric(fromMemory))
}

// Each person writes ever higher numbers on either instance, and must read the last one on both.
func TestEveryInstanceShowsEveryAnsweredWriteThroughFaults(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	server, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis)
	people, random := site.Users(4), rand.New(rand.NewPCG(21, 0))
	snapshot, err := server.Snapshot()
	require.NoError(t, err)
	log := site.Redis.Key("dropped")
	do := func(args ...any) func() error {
		return func() error { _, err := server.Do(args...); return err }
	}
	faults := []func() error{
		do("CLIENT", "KILL", "TYPE", "normal"), do("XTRIM", log, "MAXLEN", 1), do("XTRIM", log, "MAXLEN", 0), do("DEL", log), server.Flush,
		func() (err error) { snapshot, err = server.Snapshot(); return err },
		func() error { return server.RestartFrom(snapshot) },
	}
	for round := range testkit.Size(28, 280) {
		site.AwaitReady()
		steps := make([][]int, len(people))
		for i := range steps {
			steps[i] = random.Perm(6)
		}
		var readers sync.WaitGroup
		for i, person := range people {
			readers.Go(func() {
				for step, choice := range steps[i] {
					name := fmt.Sprint("Round ", round, " step ", step)
					person.At(site.Instances[choice%2].URL).Must("updateProfile(input:{nickname:?})", "", name)
					for _, instance := range site.Instances {
						assert.Equal(t, name, site.Guest().At(instance.URL).Get("user(id:?){nickname}", person.ID).Get("nickname").Str)
					}
					site.Guest().Get("user(id:?){nickname}", people[choice%len(people)].ID) // This races with that person's write.
				}
			})
		}
		fault := faults[random.IntN(len(faults))]
		require.NoError(t, fault())
		readers.Wait()

		// The second instance holds the row, and reads nothing between the write and the fault.
		site.AwaitReady()
		quiet := people[0].At(site.Instances[1].URL)
		quiet.Get("viewer{user{nickname}}")
		name := fmt.Sprint("After round ", round)
		people[0].At(site.Instances[0].URL).Must("updateProfile(input:{nickname:?})", "", name)
		people[1].At(site.Instances[0].URL).Must("updateProfile(input:{nickname:?})", "", name)
		require.NoError(t, fault())
		require.Equal(t, name, quiet.Get("viewer{user{nickname}}").Get("user.nickname").Str)
	}
}
