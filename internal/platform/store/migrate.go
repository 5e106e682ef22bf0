package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"time"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
	"github.com/pressly/goose/v3/lock"

	"github.com/tandian/tandian/ent/migrate"
	"github.com/tandian/tandian/ent/migrate/upgrade"
)

const lockRetry = 100 * time.Millisecond

var (
	// ErrNoTables means that no migration has run on a database.
	ErrNoTables = errors.New("the database has no tables")
	// ErrNewer means that a later release has migrated it.
	ErrNewer = errors.New("the database has been upgraded")
)

func migrations(folder string) fs.FS {
	files, _ := fs.Sub(migrate.Files, folder) // fails only on a malformed name
	return files
}

// migratePostgres has its own connections, because a migration has no deadline.
func migratePostgres(ctx context.Context, to target, log *slog.Logger) error {
	pool := sql.OpenDB(patientConnector{to})
	defer pool.Close()
	// goose creates its own table before it takes a lock that it is given, so instances that start together would
	// race for it. The lock is a transaction's, since a session's would be left behind in a pooler.
	for {
		holder, err := pool.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
		if err != nil {
			return err
		}
		locked, err := tryMigrationLock(ctx, holder)
		if locked {
			err = applyPostgres(ctx, pool, log)
		}
		// Those who wait hold no transaction, or they could take all of a pooler's connections.
		if err = errors.Join(err, holder.Rollback()); locked || err != nil {
			return err
		}
		time.Sleep(lockRetry)
	}
}

func applyPostgres(ctx context.Context, pool *sql.DB, log *slog.Logger) error {
	versions, err := database.NewStore(goose.DialectPostgres, goose.DefaultTablename)
	if err != nil {
		return err
	}
	_, err = apply(ctx, goose.DialectCustom, pool, migrations("postgres"), goose.WithStore(revokingStore{versions.(database.StoreExtender)}))
	if err != nil {
		return err
	}
	return closeTables(ctx, pool, log)
}

// tryMigrationLock takes goose's own lock.
func tryMigrationLock(ctx context.Context, holder *sql.Tx) (locked bool, err error) {
	if _, err := holder.ExecContext(ctx, "SET LOCAL idle_in_transaction_session_timeout = 0"); err != nil {
		return false, err
	}
	err = holder.QueryRowContext(ctx, fmt.Sprintf("SELECT pg_try_advisory_xact_lock(%d)", lock.DefaultLockID)).Scan(&locked)
	return locked, err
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
	sequences, err := saveSequences(ctx, pool)
	if err != nil {
		return err
	}
	changed, err := apply(ctx, goose.DialectSQLite3, pool, files)
	if err != nil || !changed {
		return err
	}
	// A rebuilt table counts on from its highest row, and so would give a deleted row's ID to another.
	_, err = pool.ExecContext(ctx, `UPDATE sqlite_sequence SET seq = max(seq, value) FROM json_each($1) WHERE key = name`, sequences)
	if err != nil {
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

// saveSequences returns, as JSON, the last ID that each table has given out.
func saveSequences(ctx context.Context, pool *sql.DB) (sequences string, err error) {
	var hasTables bool
	err = pool.QueryRowContext(ctx, `SELECT count(*) > 0 FROM sqlite_master WHERE name = 'sqlite_sequence'`).Scan(&hasTables)
	if err != nil || !hasTables {
		return "{}", err
	}
	err = pool.QueryRowContext(ctx, `SELECT json_group_object(name, seq) FROM sqlite_sequence`).Scan(&sequences)
	return sequences, err
}

func newProvider(dialect goose.Dialect, pool *sql.DB, files fs.FS, options ...goose.ProviderOption) (*goose.Provider, error) {
	return goose.NewProvider(dialect, pool, files, append(options, goose.WithGoMigrations(upgrade.Migrations(dialect != goose.DialectSQLite3)...))...)
}

func apply(ctx context.Context, dialect goose.Dialect, pool *sql.DB, files fs.FS, options ...goose.ProviderOption) (changed bool, err error) {
	provider, err := newProvider(dialect, pool, files, options...)
	if err != nil {
		return false, err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return false, err
	}
	if stored > known {
		return false, newerDatabase(stored, known)
	}
	applied, err := provider.Up(ctx)
	return len(applied) > 0, err
}

func newerDatabase(stored, known int64) error {
	return fmt.Errorf("%w: it is at version %d, newer than this binary's %d: run a newer tandian", ErrNewer, stored, known)
}

// CheckVersion fails unless the database has this binary's tables. Unlike goose, it creates
// nothing in order to find out.
func (db *DB) CheckVersion(ctx context.Context) error {
	dialect, folder := goose.DialectSQLite3, "sqlite"
	hasTable := `SELECT count(*) > 0 FROM sqlite_master WHERE name = 'goose_db_version'`
	if db.postgres {
		dialect, folder = goose.DialectPostgres, "postgres"
		hasTable = `SELECT to_regclass('goose_db_version') IS NOT NULL`
	}
	migrated, err := SelectOne[bool](ctx, db, hasTable)
	if err != nil {
		return err
	}
	if !migrated {
		return ErrNoTables
	}
	provider, err := newProvider(dialect, db.pool, migrations(folder))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return err
	case stored > known:
		return newerDatabase(stored, known)
	case stored < known:
		return errors.New("the database is from an earlier release: back it up, and run tandian migrate")
	}
	return nil
}
