package testkit

import (
	"context"
	"crypto/rand"
	"database/sql"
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
func HasRealStores() bool { return databaseURL != "" || redisURL != "" }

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
func NewDatabase(t testing.TB) string {
	address, err := url.Parse(databaseURL)
	require.NoError(t, err)
	name := "tandian_test_" + strings.ToLower(rand.Text())
	administer(t, "CREATE DATABASE "+name)
	t.Cleanup(func() { administer(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

func administer(t testing.TB, statement string) {
	db, err := sql.Open("postgres", databaseURL)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(context.Background(), statement)
	require.NoError(t, err)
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
