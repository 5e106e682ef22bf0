package system

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

func tryToPublish(author *testkit.Client) testkit.Answer {
	return author.Try(`publishBlog(input:{title:"After", content:"the switch"})`, "")
}

// assertTakesNoWrites checks that every instance says so, to clients and to its load balancer.
func assertTakesNoWrites(t *testing.T, author *testkit.Client) {
	t.Helper()
	for range 10 {
		assert.Equal(t, "UNAVAILABLE", tryToPublish(author).Code())
	}
	for range 2 {
		assert.Equal(t, http.StatusServiceUnavailable, author.Fetch("/readyz").Status)
	}
}

func TestWritesResumeOnceTheEndpointFollowsASwitchover(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	for _, way := range []string{"direct", "pooled"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			primary, _ := testkit.OwnPostgres(t)
			standby := closing(daemon.StartPostgres(daemon.PostgresOptions{StandbyOf: primary}))(t)
			endpoint, address := relayed(t, primary.URL)
			if way == "pooled" {
				address = closing(daemon.StartPgBouncer(address, 4))(t).URL
			}
			site := testkit.Start(t, onDatabase(address))
			author := site.User(1)
			author.Publish("Before")
			assertRefused(t, "must lead to the primary", standby.URL, sharedRedis)

			require.NoError(t, primary.SwitchOverTo(standby))
			testkit.Eventually(t, "the old primary to be reached", func() bool {
				return tryToPublish(author).Code() == "UNAVAILABLE" && strings.Contains(site.Log.String(), "read-only")
			})
			assertTakesNoWrites(t, author)

			endpoint.Move(standby.Addr)
			site.AwaitReady()
			for range 10 {
				assert.Empty(t, until(t, func() testkit.Answer { return tryToPublish(author) }).Code())
			}
			assert.Equal(t, 11, number(t, standby.URL, `SELECT count(*) FROM blogs`))
		})
	}
}

// Some hosts fence the old primary with a setting, and close no connection.
func TestConnectionsLeaveAPrimaryThatTurnsReadOnly(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	primary, _ := testkit.OwnPostgres(t)
	endpoint, address := relayed(t, primary.URL)
	site := testkit.Start(t, onDatabase(address))
	author := site.User(1)
	successor := closing(daemon.StartPostgres(daemon.PostgresOptions{StandbyOf: primary}))(t)

	execSQL(t, primary.URL, `ALTER SYSTEM SET default_transaction_read_only = on`)
	execSQL(t, primary.URL, `SELECT pg_reload_conf()`)
	testkit.Eventually(t, "the fence", func() bool { return tryToPublish(author).Code() != "" })
	assertTakesNoWrites(t, author)

	execSQL(t, successor.URL, `SELECT pg_promote()`)
	endpoint.Move(successor.Addr)
	site.AwaitReady()
	for range 10 {
		assert.Empty(t, tryToPublish(author).Code())
	}
}
