package testkit

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/ent/migrate"
	"github.com/tandian/tandian/internal/app"
)

const sqliteFile = "tandian.db"

// templates are migrated databases with no rows. Copying one is cheaper than migrating for each test.
var templates struct {
	sync.Mutex
	postgresName string
	sqlite       []byte
}

// NewMigratedDatabase is NewDatabase with all tables in place.
func NewMigratedDatabase(t testing.TB) string { return copyDatabase(t, postgresTemplate(t)) }

// postgresTemplate names the template for the present migrations. The first test binary that needs it makes it.
func postgresTemplate(t testing.TB) string {
	templates.Lock()
	defer templates.Unlock()
	if templates.postgresName != "" {
		return templates.postgresName
	}
	name := "tandian_template_" + migrationsDigest(t)

	// The lock keeps out the tests of other packages, and ends with the connection.
	db, err := sql.Open("postgres", databaseURL)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.ExecContext(t.Context(), `SELECT pg_advisory_lock(hashtext($1))`, name)
	require.NoError(t, err)
	var exists bool
	found := db.QueryRowContext(t.Context(), `SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)`, name)
	require.NoError(t, found.Scan(&exists))
	if !exists {
		// It gets its name last, so that an interrupted run leaves no half-made template.
		draft := name + "_draft"
		administer(t, "DROP DATABASE IF EXISTS "+draft)
		administer(t, "CREATE DATABASE "+draft)
		runMigrations(t, "--database-url="+urlOfDatabase(t, draft), "--redis-url="+redisURL)
		administer(t, "ALTER DATABASE "+draft+" RENAME TO "+name)
	}
	templates.postgresName = name
	return name
}

func migrationsDigest(t testing.TB) string {
	paths, err := fs.Glob(migrate.Files, "postgres/*")
	require.NoError(t, err)
	digest := sha256.New()
	for _, path := range paths {
		content, err := migrate.Files.ReadFile(path)
		require.NoError(t, err)
		digest.Write([]byte(path))
		digest.Write(content)
	}
	return fmt.Sprintf("%.8x", digest.Sum(nil))
}

func copyMigratedSQLite(t testing.TB, dataDir string) {
	templates.Lock()
	defer templates.Unlock()
	path := filepath.Join(dataDir, sqliteFile)
	if templates.sqlite != nil {
		require.NoError(t, os.WriteFile(path, templates.sqlite, 0o600))
		return
	}
	runMigrations(t, "--data-dir="+dataDir, "--database-url=", "--redis-url=")
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	templates.sqlite = content
}

func runMigrations(t testing.TB, storeFlags ...string) {
	var output strings.Builder
	status := app.Main(t.Context(), append([]string{"migrate"}, storeFlags...), app.Console{Out: &output, Err: &output})
	require.Zero(t, status, output.String())
}
