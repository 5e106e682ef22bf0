package system

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

// timeMachine is a Redis set-up that can go back to the data that it held when save was called.
type timeMachine struct {
	url          string
	save, goBack func()
}

// fromSnapshots restarts servers from their snapshots.
func fromSnapshots(t *testing.T, url string, servers ...*daemon.Redis) timeMachine {
	snapshots := make([][]byte, len(servers))
	save := func() {
		for i, server := range servers {
			var err error
			snapshots[i], err = server.Snapshot()
			require.NoError(t, err)
		}
	}
	goBack := func() {
		for i, server := range servers {
			require.NoError(t, server.RestartFrom(snapshots[i]))
		}
	}
	return timeMachine{url: url, save: save, goBack: goBack}
}

func oneRedisWithFewRights(t *testing.T) timeMachine {
	server := closing(daemon.StartRedis("user ours on >secret ~tandian:* &tandian:* +@all -@dangerous"))(t)
	return fromSnapshots(t, "redis://ours:secret@"+server.Addr, server)
}

func restartingCluster(t *testing.T) timeMachine {
	cluster := closing(daemon.StartCluster())(t)
	return fromSnapshots(t, cluster.URL, cluster.Nodes...)
}

// laggingCluster has each master replaced by a replica that has missed the latest writes. The masters stay up.
func laggingCluster(t *testing.T) timeMachine {
	cluster := closing(daemon.StartCluster())(t)
	replicas := map[*daemon.Redis]*daemon.Redis{}
	for _, master := range cluster.Nodes {
		replica, err := cluster.AddReplica(master)
		require.NoError(t, err)
		replicas[master] = replica
	}
	save := func() {
		for master, replica := range replicas {
			require.NoError(t, master.Stall(replica))
		}
	}
	goBack := func() {
		for master, replica := range replicas {
			require.NoError(t, cluster.TakeOver(master, replica))
		}
	}
	return timeMachine{url: cluster.URL, save: save, goBack: goBack}
}

// laggingReplica has Sentinel promote a replica that has missed the latest writes.
func laggingReplica(t *testing.T) timeMachine {
	group := closing(daemon.StartSentinel())(t)
	return timeMachine{
		url:    group.URL,
		save:   func() { require.NoError(t, group.Master.Stall(group.Replica)) },
		goBack: func() { require.NoError(t, group.Failover()) },
	}
}

func TestNothingIsUndoneWhenRedisGoesBack(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t)
	for name, c := range map[string]struct {
		start          func(*testing.T) timeMachine
		serversRestart bool
	}{
		"one Redis":                 {oneRedisWithFewRights, false},
		"one Redis and the servers": {oneRedisWithFewRights, true},
		"Sentinel":                  {laggingReplica, false},
		"Cluster failover":          {laggingCluster, false},
		"Cluster restart":           {restartingCluster, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			redis := c.start(t)
			site := testkit.Start(t, onRedis(redis.url))
			admin, sale := site.Admin(), site.Sale(5)
			reader, pest, troll, author, traveller, leaver := site.User(1), site.User(2), site.User(3), site.User(4), site.User(5), site.User(6)
			blogs := []string{pest.Publish("Blocked"), troll.Publish("Suspended"), author.Publish("Removed"), leaver.Publish("Deleted")}
			reader.Follow(pest, troll, author, leaver)
			// view counts the feed's blogs, those found by ID, and which of two tokens work.
			view := func() string {
				found, signedIn := 0, 0
				for _, blog := range blogs {
					if reader.Get("blog(id:?){id}", blog).IsObject() {
						found++
					}
				}
				for _, person := range []*testkit.Client{traveller, leaver} {
					if person.Get("viewer{user{id}}").IsObject() {
						signedIn++
					}
				}
				return fmt.Sprint(len(reader.Feed(10)), found, signedIn)
			}
			code := site.Guest().Must("sendLoginCode(phone:?)", "devCode", testkit.Phone(7)).Get("devCode").Str
			logIn := func() testkit.Answer { return site.Guest().Try("login(phone:?, code:?)", "", testkit.Phone(7), code) }
			site.AwaitOutbox()
			require.Equal(t, "4 4 2", view())
			redis.save()

			reader.Must("blockUser(id:?)", "", pest.ID)
			admin.Must("suspendUser(id:?, until:?)", "", troll.ID, time.Now().Add(time.Hour))
			admin.Must("deleteBlog(id:?)", "", blogs[2])
			traveller.Must("logout", "")
			leaver.Leave()
			require.Empty(t, logIn().Code())
			// Nothing is left that would delete the old keys anyway.
			site.AwaitEvents()
			site.AwaitOutbox()

			if c.serversRestart {
				site.Stop()
				redis.goBack()
				site.Restart()
			} else {
				redis.goBack()
			}
			assert.Equal(t, "0 0 0", view(), "at once")
			site.AwaitReady()
			for range site.Instances {
				assert.Equal(t, "0 0 0", view())
				assert.Equal(t, "WRONG_CODE", until(t, logIn).Code())
				assert.Equal(t, "UNAUTHENTICATED", leaver.Try("seckillVoucher(id:?)", "", sale).Code())
			}
			assert.Empty(t, until(t, func() testkit.Answer { return reader.Try("seckillVoucher(id:?)", "", sale) }).Code())
			assert.Contains(t, site.Log.String(), "gone back to old data")
			for _, instance := range site.Instances {
				assert.Equal(t, !c.serversRestart, instance.Redis.Resets() > 0)
			}
		})
	}
}

func TestAMasterThatComesBackWithoutRestartingIsNotBelieved(t *testing.T) {
	t.Parallel()
	first, _ := testkit.OwnRedis(t)
	second, _ := testkit.OwnRedis(t)
	endpoint := closing(daemon.StartRelay(first.Addr))(t)
	site := testkit.Start(t, onRedis("redis://"+endpoint.Addr))
	ann := site.User(1)
	site.AwaitOutbox()
	require.True(t, ann.Get("viewer{user{id}}").IsObject())

	endpoint.MoveTo(second.Addr)
	ann.Must("logout", "")
	site.AwaitOutbox()
	for _, instance := range site.Instances {
		testkit.Eventually(t, "the move to be noticed", func() bool { return instance.Redis.Resets() > 0 })
	}
	endpoint.MoveTo(first.Addr)
	for range 2 * len(site.Instances) {
		assert.False(t, ann.Get("viewer{user{id}}").IsObject())
	}
}

func TestARestartOfRedisResetsNoRateLimit(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t)
	redis := oneRedisWithFewRights(t)
	site := testkit.Start(t, onRedis(redis.url), func(s *testkit.Settings) { s.RateLimits = true })
	ask := func() testkit.Answer { return site.Guest().Try("sendLoginCode(phone:?)", "", testkit.Phone(1)) }
	require.Empty(t, ask().Code())
	site.Stop()
	redis.save()
	redis.goBack()
	site.Restart()
	assert.Equal(t, "RATE_LIMITED", ask().Code())
}

func TestRowsThatTheReleaseBeforeCachedAreIgnored(t *testing.T) {
	t.Parallel()
	server, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis)
	shop := site.Shop()
	site.AwaitOutbox()
	name := site.Guest().Get("shop(id:?){name}", shop).Get("name").Str
	key := site.Keys("shop:*")[0]
	// An instance of release 2 that is still running writes this: its tag, a token, a distant time and the row.
	row := strings.Replace(tellRedis(t, server, "GETRANGE", key, 17, -1), name, "Old", 1)
	tellRedis(t, server, "SET", key, "V"+"abcdefgh"+"01234567"+row)
	assert.Equal(t, name, site.Guest().Get("shop(id:?){name}", shop).Get("name").Str)
}
