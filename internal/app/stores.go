package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/store"
)

// The files of an embedded server, in the data folder.
const (
	databaseFile = "tandian.db"
	lockFile     = "server.lock"
	redisFile    = "redis-url"
)

func openSQL(ctx context.Context, settings Settings, observers Observers) (*store.DB, error) {
	options := store.Options{
		Connections: settings.DatabaseConnections, SearchConnections: settings.SearchConnections,
		AsItIs: settings.dryRun, Observe: observers.SQL, Log: observers.Log,
	}
	if settings.DatabaseURL != "" {
		return store.OpenPostgres(ctx, settings.DatabaseURL, options)
	}
	if err := os.MkdirAll(settings.DataDir, 0o700); err != nil {
		return nil, fmt.Errorf("--data-dir: %w", err)
	}
	return store.OpenSQLite(ctx, filepath.Join(settings.DataDir, databaseFile), options)
}

// serveEmbeddedRedis starts the folder's one Redis, and leaves its URL for commands.
func (a *App) serveEmbeddedRedis(ctx context.Context, dir string) (string, error) {
	lock := flock.New(filepath.Join(dir, lockFile))
	// A command holds the lock for a moment, to see whether a server runs.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return "", fmt.Errorf("another server is using %s; several instances need --database-url and --redis-url", dir)
	} else if err != nil {
		return "", fmt.Errorf("--data-dir: %w", err)
	}
	a.onClose(lock.Close)
	url, err := a.startRedis()
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, redisFile)
	a.onClose(func() error { return os.Remove(path) })
	return url, os.WriteFile(path, []byte(url), 0o600)
}

// joinEmbeddedRedis returns the running server's Redis, or else a private one.
// A server that starts meanwhile learns of the command's writes from the outbox.
func (a *App) joinEmbeddedRedis(dir string) (string, error) {
	lock := flock.New(filepath.Join(dir, lockFile))
	free, err := lock.TryRLock()
	if err = errors.Join(err, lock.Close()); err != nil {
		return "", fmt.Errorf("--data-dir: %w", err)
	}
	if free {
		return a.startRedis()
	}
	url, err := os.ReadFile(filepath.Join(dir, redisFile))
	return string(url), err
}

func (a *App) startRedis() (string, error) {
	redis, err := kv.StartEmbedded()
	if err != nil {
		return "", err
	}
	a.onClose(redis.Close)
	return redis.URL, nil
}
