package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/gofrs/flock"
	"github.com/lib/pq"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"github.com/tandian/tandian/ent/migrate"
)

func migrations(folder string) fs.FS {
	files, _ := fs.Sub(migrate.Files, folder) // fails only on a malformed name
	return files
}

// migratePostgres has its own connections, because a migration has no deadline.
func migratePostgres(ctx context.Context, config pq.Config) error {
	plain, err := pq.NewConnectorConfig(config)
	if err != nil {
		return err
	}
	pool := sql.OpenDB(plain)
	defer pool.Close()
	const retrySeconds, retries = 1, 3600
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(retrySeconds, retries))
	if err != nil {
		return err
	}
	// goose creates its own table before it takes a lock that it is given, so
	// instances that start together would race for it.
	holder, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer holder.Close()
	if err := locker.SessionLock(ctx, holder); err != nil {
		return err
	}
	_, err = apply(ctx, goose.DialectPostgres, pool, migrations("postgres"))
	return errors.Join(err, locker.SessionUnlock(ctx, holder))
}

// migrateSQLite turns foreign keys off, since rebuilding a table would
// otherwise delete its children, and checks them afterwards.
func migrateSQLite(ctx context.Context, path string, files fs.FS) error {
	guard := flock.New(path + ".lock")
	if err := guard.Lock(); err != nil {
		return err
	}
	defer guard.Close()
	pool, err := openSQLiteFile(path, false)
	if err != nil {
		return err
	}
	defer pool.Close()
	changed, err := apply(ctx, goose.DialectSQLite3, pool, files)
	if err != nil || !changed {
		return err
	}
	var orphans int
	if err := pool.QueryRowContext(ctx, "SELECT count(*) FROM pragma_foreign_key_check").Scan(&orphans); err != nil {
		return err
	}
	if orphans > 0 {
		return fmt.Errorf("after migrating, %d rows refer to rows that do not exist", orphans)
	}
	return nil
}

func apply(ctx context.Context, dialect goose.Dialect, pool *sql.DB, files fs.FS) (changed bool, err error) {
	provider, err := goose.NewProvider(dialect, pool, files)
	if err != nil {
		return false, err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return false, err
	}
	if stored > known {
		return false, fmt.Errorf("the database is at version %d, newer than this binary's %d: run a newer tandian", stored, known)
	}
	applied, err := provider.Up(ctx)
	return len(applied) > 0, err
}
