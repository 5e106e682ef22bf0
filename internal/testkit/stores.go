package testkit

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit/daemon"
)

var (
	databaseURL = os.Getenv("TANDIAN_TEST_DATABASE_URL")
	redisURL    = os.Getenv("TANDIAN_TEST_REDIS_URL")
)

// HasRealStores reports whether the tests run on PostgreSQL and Redis.
func HasRealStores() bool {
	// go test notices only the variables that a running test reads. Otherwise it would
	// answer a run on real stores with the cached result of one on the embedded stores.
	return os.Getenv("TANDIAN_TEST_DATABASE_URL") != "" || os.Getenv("TANDIAN_TEST_REDIS_URL") != ""
}

// NeedRealStores skips the test on the embedded stores.
func NeedRealStores(t testing.TB) {
	if !HasRealStores() {
		t.Skip("needs PostgreSQL and Redis: go run ./internal/testkit/cmd/withstores go test ./...")
	}
}

// NeedTime skips a test that takes minutes or runs real processes, unless asked for.
func NeedTime(t testing.TB) {
	if os.Getenv("TANDIAN_TEST_HEAVY") == "" {
		t.Skip("set TANDIAN_TEST_HEAVY=1 to run")
	}
}

// Size chooses how much data a heavy test loads: the full amount under TANDIAN_TEST_HEAVY=full, which takes minutes.
func Size(usual, full int) int {
	if os.Getenv("TANDIAN_TEST_HEAVY") == "full" {
		return full
	}
	return usual
}

// SharedFile returns a path in the folder of outside inputs. It skips the test
// if no folder is named, and fails it if the file is missing.
func SharedFile(t testing.TB, name string) string {
	folder := os.Getenv("TANDIAN_TEST_SHARED")
	if folder == "" {
		t.Skip("set TANDIAN_TEST_SHARED to the folder that holds " + name)
	}
	path := filepath.Join(folder, name)
	require.FileExists(t, path)
	return path
}

// NewDatabase returns the URL of an empty PostgreSQL database that goes with the test.
func NewDatabase(t testing.TB) string { return copyDatabase(t, "template1") }

func copyDatabase(t testing.TB, template string) string {
	name := "tandian_test_" + strings.ToLower(rand.Text())
	administer(t, "CREATE DATABASE "+name+" TEMPLATE "+template+" STRATEGY file_copy") // Twice as fast as the default.
	t.Cleanup(func() { administer(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	return urlOfDatabase(t, name)
}

func urlOfDatabase(t testing.TB, name string) string {
	address, err := url.Parse(databaseURL)
	require.NoError(t, err)
	address.Path = "/" + name
	return address.String()
}

func administer(t testing.TB, statement string) { execute(t, "postgres", databaseURL, statement) }

// execute runs SQL on a connection of its own.
func execute(t testing.TB, driver, source, statements string) {
	db, err := sql.Open(driver, source)
	require.NoError(t, err)
	_, err = db.ExecContext(context.Background(), statements)
	require.NoError(t, errors.Join(err, db.Close()))
}

// OwnRedis starts a Redis that the test may stop or freeze, and an Option that uses it.
func OwnRedis(t testing.TB) (*daemon.Redis, Option) {
	NeedRealStores(t)
	redis, err := daemon.StartRedis()
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, redis.Close()) })
	return redis, func(s *Settings) { s.RedisURL = redis.URL }
}

// OwnPostgres is the same for PostgreSQL.
func OwnPostgres(t testing.TB) (*daemon.Postgres, Option) {
	NeedRealStores(t)
	postgres, err := daemon.StartPostgres(daemon.PostgresOptions{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, postgres.Close()) })
	return postgres, func(s *Settings) { s.DatabaseURL = postgres.URL }
}
