package system

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/store"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

var sharedRedis = os.Getenv("TANDIAN_TEST_REDIS_URL")

// blankDatabase returns the URL of a database with no tables, made with some options of CREATE DATABASE.
func blankDatabase(t *testing.T, options string) (address, name string) {
	testkit.NeedRealStores(t)
	server := os.Getenv("TANDIAN_TEST_DATABASE_URL")
	parsed, err := url.Parse(server)
	require.NoError(t, err)
	name = "tandian_test_" + strings.ToLower(rand.Text())
	execSQL(t, server, "CREATE DATABASE "+name+" "+options)
	t.Cleanup(func() { execSQL(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	parsed.Path = "/" + name
	return parsed.String(), name
}

func execSQL(t *testing.T, address, statement string) {
	db, err := sql.Open("postgres", address)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.Exec(statement)
	require.NoError(t, err)
}

// number returns the one value of a query, on a connection that is not the server's.
func number(t *testing.T, address, query string) (value int) {
	db, err := sql.Open("postgres", address)
	require.NoError(t, err)
	defer db.Close()
	require.NoError(t, db.QueryRow(query).Scan(&value))
	return value
}

// relayed puts a relay in front of the server that a URL names, and returns the URL that leads through it.
func relayed(t *testing.T, address string) (*daemon.Relay, string) {
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	relay := closing(daemon.StartRelay(parsed.Host))(t)
	parsed.Host = relay.Addr
	return relay, parsed.String()
}

func onDatabase(address string) testkit.Option {
	return func(s *testkit.Settings) { s.DatabaseURL = address }
}

func TestPgBouncerInTransactionMode(t *testing.T) {
	t.Parallel()
	direct, _ := blankDatabase(t, "")
	const connections = 3
	pooler := closing(daemon.StartPgBouncer(direct, connections))(t)
	testkit.AtOnce(2*connections, func(int) {
		status, said := openStores(t, pooler.URL, sharedRedis)
		assert.Zero(t, status, "instances that start together migrate once: %s", said)
	})

	site := testkit.Start(t, onDatabase(pooler.URL))
	busyHour(t, site, 24)
	for range 2 * connections {
		assert.Zero(t, site.Number(`SELECT count(*) FROM pg_prepared_statements`))
		assert.Equal(t, 1, site.Number(`SELECT count(*) FROM pg_settings WHERE name = 'jit' AND setting = 'off'`))
		assert.Zero(t, number(t, pooler.URL, `SELECT count(*) FROM pg_settings WHERE name LIKE '%timeout' AND source = 'session'`),
			"another client of the pooler meets none of our settings")
	}
	assert.Zero(t, site.Number(`SELECT count(*) FROM pg_locks JOIN pg_database ON database = pg_database.oid
		WHERE locktype = 'advisory' AND datname = current_database()`))
}

func TestADirectConnectionKeepsItsPreparedStatements(t *testing.T) {
	t.Parallel()
	address, _ := blankDatabase(t, "")
	db := closing(store.OpenPostgres(t.Context(), address, store.Options{}))(t)
	prepared, err := store.SelectOne[int](t.Context(), db, `SELECT count(*) FROM pg_prepared_statements`)
	require.NoError(t, err)
	assert.Positive(t, prepared)
}

func TestPostgresStopsAStatementWhoseRequestHasEnded(t *testing.T) {
	t.Parallel()
	direct, _ := blankDatabase(t, "")
	watcher := closing(store.OpenPostgres(t.Context(), direct, store.Options{}))(t)
	sleepers := func() int {
		count, err := store.SelectOne[int](t.Context(), watcher,
			`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`)
		require.NoError(t, err)
		return count
	}
	sleep := func(ctx context.Context, db store.Querier) error {
		_, err := store.Select[string](ctx, db, `SELECT pg_sleep($1)::text`, 600)
		return err
	}
	for _, address := range []string{direct, closing(daemon.StartPgBouncer(direct, 3))(t).URL} {
		db := closing(store.OpenPostgres(t.Context(), address, store.Options{}))(t)
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		testkit.AtOnce(4, func(i int) {
			switch i {
			case 0:
				assert.Error(t, sleep(ctx, db))
			case 1:
				assert.Error(t, sleep(store.Searching(ctx), db))
			case 2:
				assert.Error(t, db.Tx(ctx, func(ctx context.Context, tx *store.Tx) error { return sleep(ctx, tx) }))
			default:
				testkit.Eventually(t, "the statements to run", func() bool { return sleepers() == 3 })
			}
		})
		cancel()
		testkit.Eventually(t, "the statements to stop", func() bool { return sleepers() == 0 })
		assert.NoError(t, db.Ping(t.Context()))
	}
}

func TestAStatementStopsThoughNoCancelRequestGetsThrough(t *testing.T) {
	t.Parallel()
	for _, way := range []string{"proxy", "pooler"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			direct, _ := blankDatabase(t, "")
			address := direct
			if way == "pooler" {
				address = closing(daemon.StartPgBouncer(direct, 3))(t).URL
			}
			relay, address := relayed(t, address)
			db := closing(store.OpenPostgres(t.Context(), address, store.Options{}))(t)
			require.NoError(t, db.Ping(t.Context()))
			relay.Move("") // A request to cancel needs a new connection.

			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
			defer cancel()
			const sleepers = `SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'`
			var sleeping sync.WaitGroup
			sleeping.Go(func() {
				_, err := store.Select[string](ctx, db, `SELECT pg_sleep($1)::text`, 600)
				assert.Equal(t, fault.Unavailable, fault.Public(err).Code)
			})
			testkit.Eventually(t, "the statement to run", func() bool { return number(t, direct, sleepers) == 1 })
			sleeping.Wait()
			testkit.Eventually(t, "the statement to stop", func() bool { return number(t, direct, sleepers) == 0 })
		})
	}
}

func TestAStricterDefaultIsolation(t *testing.T) {
	t.Parallel()
	address, name := blankDatabase(t, "")
	execSQL(t, address, "ALTER DATABASE "+name+" SET default_transaction_isolation = serializable")
	busyHour(t, testkit.Start(t, onDatabase(address)), 16)

	address, name = blankDatabase(t, "")
	execSQL(t, address, "ALTER DATABASE "+name+" SET default_transaction_isolation = serializable")
	busyHour(t, testkit.Start(t, onDatabase(closing(daemon.StartPgBouncer(address, 3))(t).URL)), 16)
}

func TestALatin1DatabaseIsRefused(t *testing.T) {
	t.Parallel()
	address, _ := blankDatabase(t, "ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0")
	assertRefused(t, "ENCODING 'UTF8'", address, sharedRedis)
}

func TestADeadlockIsRetriedAndCounted(t *testing.T) {
	t.Parallel()
	address, name := blankDatabase(t, "")
	execSQL(t, address, "ALTER DATABASE "+name+" SET deadlock_timeout = '20ms'")
	db := closing(store.OpenPostgres(t.Context(), address, store.Options{}))(t)
	const lose = `DO $$ BEGIN RAISE deadlock_detected; END $$`
	err := db.Tx(t.Context(), func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Exec(ctx, lose)
		return err
	})
	assert.Equal(t, fault.Unavailable, fault.Public(err).Code)
	assert.EqualValues(t, 3, db.Deadlocks(), "the tries are bounded")

	var bothHoldOne sync.WaitGroup
	bothHoldOne.Add(2)
	testkit.AtOnce(2, func(i int) {
		meet := sync.OnceFunc(func() { bothHoldOne.Done(); bothHoldOne.Wait() })
		assert.NoError(t, db.Tx(t.Context(), func(ctx context.Context, tx *store.Tx) error {
			_, first := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, i)
			meet()
			_, second := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, 1-i)
			return errors.Join(first, second)
		}))
	})
	assert.Greater(t, db.Deadlocks(), int64(3))
}

func TestURLsThatPsqlTakes(t *testing.T) {
	t.Parallel()
	address, _ := blankDatabase(t, "")
	// The pooler stands for a server without TLS, whatever the tests' own server offers.
	plain, _, _ := strings.Cut(closing(daemon.StartPgBouncer(address, 2))(t).URL, "?")
	dead := closing(daemon.StartRelay(""))(t)
	dead.Cut()

	for _, works := range []string{
		plain + "?sslmode=prefer&channel_binding=prefer&gssencmode=disable&connect_timeout=10",
		plain + "?sslmode=disable&keepalives=1&keepalives_idle=30&keepalives_interval=5&keepalives_count=3&tcp_user_timeout=9",
		strings.Replace(plain, "postgres://", "postgresql://", 1) + "?sslmode=disable&pgbouncer=true",
		strings.Replace(plain, "@", "@"+dead.Addr+",", 1) + "?sslmode=disable",
	} {
		status, said := openStores(t, works, sharedRedis)
		assert.Zero(t, status, works)
		assert.Empty(t, said, works)
	}
	status, said := openStores(t, plain, sharedRedis)
	assert.Zero(t, status)
	assert.Contains(t, said, "not encrypted")

	for query, remedy := range map[string]string{
		"sslmode=require":         "sslmode=disable",
		"ssl=true":                "sslmode=disable",
		"channel_binding=require": "sslmode=disable",
		"sslmode=disable&channel_binding=require": "needs TLS",
		"gssencmode=require":                      "sslmode=verify-full",
		"sslcrl=revoked.pem":                      "remove it",
		"sslmode=disable&schema=public":           "remove that parameter",
		"sslmode=yes":                             "supported values",
	} {
		assertRefused(t, remedy, plain+"?"+query, sharedRedis)
	}
}

func TestASlashInAPasswordAsksForPercentEncoding(t *testing.T) {
	t.Parallel()
	address, _ := blankDatabase(t, "")
	dead := closing(daemon.StartRelay(""))(t)
	dead.Cut()
	for _, password := range []string{"hunter/2", "hunter#2", "hunter?2", "hunter%2"} {
		secret := "tandian:" + password + "@" + dead.Addr
		assertRefused(t, "percent-encode", "postgres://"+secret+"/db", sharedRedis)
		assertRefused(t, "percent-encode", address, "redis://"+secret)
		_, err := media.OpenBucket(t.Context(), "http://"+secret+"/images")
		assert.ErrorContains(t, err, "percent-encode")
	}
}

func TestASmallHostedPostgresWithTLS(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	testkit.NeedRealStores(t)
	postgres := closing(daemon.StartPostgres(daemon.PostgresOptions{TLS: true, Settings: []string{"max_connections=12"}}))(t)
	execSQL(t, postgres.URL, `CREATE ROLE tandian LOGIN`)
	execSQL(t, postgres.URL, `CREATE DATABASE tandian OWNER tandian`)
	address := "postgres://tandian@" + postgres.Addr + "/tandian"

	bound := address + "?sslmode=require&channel_binding=require"
	assertRefused(t, "sslrootcert=FILE", bound, sharedRedis)
	status, said := openStores(t, bound+"&sslrootcert="+postgres.Certificate, sharedRedis)
	assert.Zero(t, status, said)
	assert.Contains(t, said, "sslmode=verify-full")
	assertRefused(t, "lower --database-connections", address, sharedRedis, "--database-connections=16")

	site := testkit.Start(t, onDatabase(address), func(s *testkit.Settings) { s.DatabaseConnections = 0 }) // as with no flag
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM pg_stat_ssl WHERE pid = pg_backend_pid() AND ssl`))
	assert.Contains(t, site.Log.String(), "allows few connections")
	busyHour(t, site, 48)
}
