package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// migrateFurther applies one more migration to a database with a user and a session.
func migrateFurther(t *testing.T, statements string) (sessions, lastUser int, err error) {
	path, folder := filepath.Join(t.TempDir(), "tandian.db"), t.TempDir()
	require.NoError(t, migrateSQLite(t.Context(), path, migrations("sqlite")))
	pool, err := openSQLiteFile(path, true)
	require.NoError(t, err)
	defer pool.Close()
	_, err = pool.ExecContext(t.Context(), `
		INSERT INTO users (id, phone, nickname, created_at) VALUES (1, '+8613800000001', 'A', '2026-01-01');
		INSERT INTO users (id, phone, nickname, created_at) VALUES (2, '+8613800000002', 'B', '2026-01-01');
		DELETE FROM users WHERE id = 2;
		INSERT INTO sessions (user_id, token_hash, expires_at) VALUES (1, 'hash', '2026-01-01')`)
	require.NoError(t, err)

	require.NoError(t, os.CopyFS(folder, migrations("sqlite")))
	require.NoError(t, os.WriteFile(folder+"/99990101000000_next.sql", []byte("-- +goose Up\n"+statements), 0o600))
	err = migrateSQLite(t.Context(), path, os.DirFS(folder))
	require.NoError(t, pool.QueryRowContext(t.Context(), `SELECT count(*) FROM sessions`).Scan(&sessions))
	require.NoError(t, pool.QueryRowContext(t.Context(), `SELECT seq FROM sqlite_sequence WHERE name = 'users'`).Scan(&lastUser))
	return sessions, lastUser, err
}

func TestRebuildingATableKeepsItsChildrenAndReusesNoID(t *testing.T) {
	t.Parallel()
	sessions, lastUser, err := migrateFurther(t, `
CREATE TABLE new_users (id integer PRIMARY KEY AUTOINCREMENT, phone text);
INSERT INTO new_users SELECT id, phone FROM users;
DROP TABLE users;
ALTER TABLE new_users RENAME TO users;`)
	require.NoError(t, err)
	assert.Equal(t, 1, sessions)
	assert.Equal(t, 2, lastUser)
}

func TestAMigrationThatOrphansRowsIsReported(t *testing.T) {
	t.Parallel()
	_, _, err := migrateFurther(t, `DELETE FROM users;`)
	assert.ErrorContains(t, err, "refer to rows that do not exist")
}
