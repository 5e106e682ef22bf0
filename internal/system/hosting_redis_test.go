package system

import (
	"context"
	"log/slog"
	"strconv"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

const wentDown = "Redis is down"

func onRedis(address string) testkit.Option {
	return func(s *testkit.Settings) { s.RedisURL = address }
}

func tellRedis(t *testing.T, server *daemon.Redis, command ...any) string {
	reply, err := server.Do(command...)
	require.NoError(t, err)
	return reply
}

func TestTLSRedisThatClosesIdleConnections(t *testing.T) {
	t.Parallel()
	server, _ := testkit.OwnRedis(t)
	address, err := server.OfferTLS()
	require.NoError(t, err)
	assertRefused(t, "SSL_CERT_FILE", testkit.NewDatabase(t), "rediss://"+address)

	site := testkit.Start(t, onRedis("rediss://"+address+"?skip_verify=true"), testkit.OneInstance)
	busyHour(t, site, 8)
	// The jobs would keep one connection busy, so the test holds one of its own and goes through the same pool.
	idle, err := kv.Open(t.Context(), kv.Options{
		URL: site.Settings.RedisURL + "&client_name=idle", Log: slog.New(slog.DiscardHandler), Observe: func(context.Context) {},
	})
	closing(idle, err)(t)
	require.NoError(t, idle.Delete(t.Context(), "key"))
	tellRedis(t, server, "CONFIG", "SET", "timeout", 1)
	testkit.Eventually(t, "Redis to close the idle connections", func() bool {
		return !strings.Contains(tellRedis(t, server, "CLIENT", "LIST"), "name=idle")
	})
	assert.NoError(t, idle.Delete(t.Context(), "key"))
	testkit.AtOnce(8, func(i int) { site.Guest().SignIn(testkit.Phone(200 + i)) })
	assert.NotContains(t, site.Log.String(), wentDown)
}

func TestARedisUserLimitedToOurKeys(t *testing.T) {
	t.Parallel()
	server, _ := testkit.OwnRedis(t)
	as := func(name string, rules ...any) string {
		tellRedis(t, server, append([]any{"ACL", "SETUSER", name, "on", ">hunter/2", "+@all", "-@dangerous"}, rules...)...)
		return "redis://" + name + ":hunter%2F2@" + server.Addr
	}
	site := testkit.Start(t, onRedis(as("ours", "~tandian:*", "&tandian:*")))
	busyHour(t, site, 8)
	assert.Equal(t, "[]", tellRedis(t, server, "ACL", "LOG"), "nothing was refused")

	database := site.Settings.DatabaseURL
	status, said := openStores(t, database, as("mute", "~tandian:*"))
	assert.Zero(t, status)
	assert.Contains(t, said, "&tandian:*")
	assertRefused(t, "~tandian:*", database, as("elsewhere", "~other:*"))
	assertRefused(t, "~tandian:*", database, as("scriptless", "~tandian:*", "-@scripting"))
	assertRefused(t, "percent-encode", database, "redis://ours:hunter3@"+server.Addr)
}

func TestARedisURLOfTheWrongKindNamesTheRightOne(t *testing.T) {
	t.Parallel()
	master, _ := testkit.OwnRedis(t)
	database := testkit.NewDatabase(t)
	busPort, err := daemon.FreePort()
	require.NoError(t, err)
	node := closing(daemon.StartRedis("cluster-enabled yes", "cluster-port "+strconv.Itoa(busPort)))(t)
	replica := closing(daemon.StartRedis("replicaof " + strings.Replace(master.Addr, ":", " ", 1)))(t)
	watcher := closing(daemon.StartWatcher(master))(t)
	group := "redis+sentinel://" + watcher.Addr + "?master_name=tandian"

	for address, remedy := range map[string]string{
		node.URL:                           "redis+cluster://",
		watcher.URL:                        "redis+sentinel://",
		replica.URL:                        "name the primary",
		master.URL + "?ssl=true":           "remove ssl",
		group + "&route_randomly=true":     "remove route_randomly",
		group + "&replica_only=true":       "remove route_randomly",
		"redis+sentinel://" + watcher.Addr: "master_name=NAME",
		"redis+cluster://" + node.Addr + "?route_by_latency=true": "remove route_randomly",
	} {
		assertRefused(t, remedy, database, address)
	}
}

func TestSentinelPasswords(t *testing.T) {
	t.Parallel()
	testkit.NeedRealStores(t)
	database, master := testkit.NewDatabase(t), closing(daemon.StartRedis("requirepass hunter2"))(t)
	through := func(settings ...string) string {
		watcher := closing(daemon.StartWatcher(master, append(settings, "sentinel auth-pass tandian hunter2")...))(t)
		return watcher.Addr + "?master_name=tandian"
	}
	other := through("requirepass other")
	for _, address := range []string{
		":hunter2@" + through("requirepass hunter2"),
		":hunter2@" + through(),
		":other@" + other + "&password=hunter2",
	} {
		status, said := openStores(t, database, "redis+sentinel://"+address)
		assert.Zero(t, status, said)
	}
	assertRefused(t, "&password=", database, "redis+sentinel://:other@"+other)
}

func TestOneSlowReplyIsNotAnOutage(t *testing.T) {
	t.Parallel()
	_, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis, testkit.OneInstance)
	// Nothing is ever pushed to this list, so the reply outlasts any timeout.
	err := kv.Run(t.Context(), site.Redis, func(pipe redis.Pipeliner) { pipe.Do(t.Context(), "BLPOP", site.Redis.Key("never"), 60) })
	require.Error(t, err)
	assert.Equal(t, fault.Unavailable, fault.Public(err).Code)
	site.Guest().SignIn(testkit.Phone(1))
	assert.NotContains(t, site.Log.String(), wentDown)
}

func TestARedisThatTakesNoWritesStaysDownUntilItDoes(t *testing.T) {
	t.Parallel()
	dead := closing(daemon.StartRelay(""))(t)
	dead.Cut()
	host, port, _ := strings.Cut(dead.Addr, ":")
	for name, commands := range map[string][2][]any{
		"full":      {{"CONFIG", "SET", "maxmemory", 1}, {"CONFIG", "SET", "maxmemory", 0}},
		"read-only": {{"REPLICAOF", host, port}, {"REPLICAOF", "NO", "ONE"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			server, onOwnRedis := testkit.OwnRedis(t)
			site := testkit.Start(t, onOwnRedis, testkit.OneInstance)
			tellRedis(t, server, commands[0]...)
			for i := range 3 {
				assert.Equal(t, "UNAVAILABLE", site.Guest().Try("sendLoginCode(phone:?)", "", testkit.Phone(i)).Code())
				require.NoError(t, site.Redis.Recover(t.Context(), site.Writer.Drain))
				assert.True(t, site.Redis.IsDown())
			}
			assert.Equal(t, 1, strings.Count(site.Log.String(), wentDown))

			tellRedis(t, server, commands[1]...)
			site.AwaitReady()
			site.Guest().SignIn(testkit.Phone(9))
		})
	}
}
