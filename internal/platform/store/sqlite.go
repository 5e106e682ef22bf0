package store

import (
	"context"
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
)

// sqliteSettings make writers queue instead of failing, times sort as text, and LIKE mind case as in PostgreSQL.
const sqliteSettings = "_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)&_txlock=immediate" +
	"&_time_format=sqlite&_timezone=UTC&_texttotime=1&_pragma=case_sensitive_like(1)"

// OpenSQLite opens or creates the database file at path, and migrates it.
func OpenSQLite(ctx context.Context, path string, options Options) (*DB, error) {
	if !options.AsItIs {
		if err := migrateSQLite(ctx, path, migrations("sqlite")); err != nil {
			return nil, fmt.Errorf("SQLite at %s: %w", path, err)
		}
	}
	pool, err := openSQLiteFile(path, true)
	if err != nil {
		return nil, err
	}
	return newDB(pool, false, options), nil
}

func openSQLiteFile(path string, foreignKeys bool) (*sql.DB, error) {
	escaped := (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath()
	return sql.Open("sqlite", fmt.Sprintf("file:%s?%s&_pragma=foreign_keys(%t)", escaped, sqliteSettings, foreignKeys))
}
