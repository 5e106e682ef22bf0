// Package testkit starts the server for a test, and talks to it as a client would.
//
// By default a test gets one instance on the embedded stores. With
// TANDIAN_TEST_DATABASE_URL and TANDIAN_TEST_REDIS_URL it gets a database and a
// key prefix of its own, and two instances that take its requests in turn.
package testkit

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/store"
)

// Settings are what an Option may change.
type Settings struct {
	app.Settings
	app.ServeSettings
	Instances int
}

// Option changes a site before it starts.
type Option func(*Settings)

// OneInstance is for what each instance counts for itself.
func OneInstance(s *Settings) { s.Instances = 1 }

// Site is the servers of one test. The embedded one is the first.
type Site struct {
	*Instance
	Instances []*Instance
	Settings  Settings
	Log       *Buffer

	t    testing.TB
	turn atomic.Int64
	probe
}

// Start returns an empty site, which stops with the test.
func Start(t testing.TB, options ...Option) *Site {
	t.Helper()
	settings := defaultSettings(t)
	if HasRealStores() {
		settings.DatabaseURL, settings.RedisURL = NewMigratedDatabase(t), redisURL
	} else {
		copyMigratedSQLite(t, settings.DataDir)
	}
	return startWith(t, settings, options)
}

// defaultSettings are those of an empty command line, with login codes returned
// to the caller, one admin, and no rate limits.
func defaultSettings(t testing.TB) Settings {
	var flags struct {
		app.Settings
		app.ServeSettings
	}
	parser, err := kong.New(&flags)
	require.NoError(t, err)
	for _, flag := range parser.Model.Flags {
		flag.Envs, flag.Tag.Envs = nil, nil // A test must not reach the stores that a developer's shell names.
	}
	_, err = parser.Parse(nil)
	require.NoError(t, err)

	settings := Settings{Settings: flags.Settings, ServeSettings: flags.ServeSettings, Instances: 1}
	settings.DataDir, settings.Listen = t.TempDir(), "127.0.0.1:0"
	settings.Dev, settings.AdminPhones, settings.RateLimits = true, []string{Phone(0)}, false
	if HasRealStores() {
		// Each connection is a new process of PostgreSQL's, and starting those would be most of a test's time.
		settings.Instances, settings.DatabaseConnections = 2, Size(5, 0)
	}
	return settings
}

func startWith(t testing.TB, settings Settings, options []Option) *Site {
	t.Helper()
	for _, option := range options {
		option(&settings)
	}
	s := &Site{Settings: settings, Log: &Buffer{}, t: t}
	t.Cleanup(func() {
		s.Stop()
		if t.Failed() && s.Log.String() != "" {
			t.Logf("the server's log ends:\n%s", tail(s.Log.String(), 3000))
		}
	})
	s.start()
	return s
}

func (s *Site) start() {
	observers := app.Observers{Log: slog.New(slog.NewJSONHandler(s.Log, nil)), SQL: s.sawSQL, Redis: s.sawRedis}
	for range s.Settings.Instances {
		server, err := app.Start(context.Background(), s.Settings.Settings, s.Settings.ServeSettings, observers)
		require.NoError(s.t, err)
		s.Instances = append(s.Instances, instanceOf(server))
	}
	s.Instance = s.Instances[0]
}

// Stop drains every instance.
func (s *Site) Stop() {
	httpClient.CloseIdleConnections() // one that was dialled and never used would hold up the drain
	for _, instance := range s.Instances {
		require.NoError(s.t, instance.server.Close())
	}
	s.Instances = nil
}

// Restart applies any change to Settings. Clients go on with their tokens.
func (s *Site) Restart() {
	s.Stop()
	s.start()
}

func (s *Site) nextURL() string { return s.Instances[int(s.turn.Add(1))%len(s.Instances)].URL }

// Keys lists the site's keys in Redis that match a pattern.
func (s *Site) Keys(pattern string) []string {
	keys, err := s.Redis.Scan(s.t.Context(), pattern)
	require.NoError(s.t, err)
	return keys
}

// FlushRedis deletes all of the site's keys.
func (s *Site) FlushRedis() {
	for keys := range slices.Chunk(s.Keys("*"), 5000) {
		require.NoError(s.t, s.Redis.Delete(s.t.Context(), keys...))
	}
}

// Exec changes SQL behind the server's back: to load data in bulk, or to do damage.
func (s *Site) Exec(statement string, args ...any) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), 5*time.Minute)
	defer cancel()
	require.NoError(s.t, s.DB.Tx(ctx, func(ctx context.Context, tx *store.Tx) error {
		_, err := tx.Exec(ctx, statement, args...)
		return err
	}))
}

// Number returns the one value of a query.
func (s *Site) Number(query string, args ...any) int {
	s.t.Helper()
	number, err := store.SelectOne[int](s.t.Context(), s.DB, query, args...)
	require.NoError(s.t, err)
	return number
}

// Plan returns how PostgreSQL would run a statement.
func (s *Site) Plan(statement Statement) string {
	lines, err := store.Select[string](store.Unprepared(s.t.Context()), s.DB, "EXPLAIN "+statement.Text, statement.Args...)
	require.NoError(s.t, err, statement.Text)
	return strings.Join(lines, "\n")
}

// Differences is what `tandian check` would list.
func (s *Site) Differences(repair bool) string {
	var listed strings.Builder
	require.NoError(s.t, s.server.Audit(s.t.Context(), &audit.Report{Out: &listed, Repair: repair}))
	return listed.String()
}

// AwaitReady waits until every instance uses both stores.
func (s *Site) AwaitReady() {
	for _, server := range s.Instances {
		Eventually(s.t, "ready", func() bool { return Connect(s.t, server.URL).Fetch("/readyz").Get("status").Str == "ready" })
	}
}

// AwaitOutbox waits until no invalidation is left to repeat.
func (s *Site) AwaitOutbox() {
	Eventually(s.t, "an empty outbox", func() bool { return s.Number(`SELECT count(*) FROM outbox_entries`) == 0 })
}

// Metric reads one series of the first instance, which needs a MetricsListen.
func (s *Site) Metric(series string) float64 { return Connect(s.t, s.MetricsURL).Metric(series) }

// Buffer is output that one goroutine writes while another reads.
type Buffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *Buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *Buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

func tail(text string, size int) string { return text[max(0, len(text)-size):] }
