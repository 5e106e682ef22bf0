package app_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/testkit"
)

func TestPricesAreImportedWithTheDecimalsOfISO4217(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, inCurrency("IDR"))
	site.ImportShops(pricedShops(t))
	assert.Equal(t, 2_500_000, site.Number(`SELECT average_price FROM shops`))
}

func TestADryRunOnANewSiteLeavesNothing(t *testing.T) {
	t.Parallel()
	folder, databaseURL := filepath.Join(t.TempDir(), "data"), ""
	args := []string{"import", "shops", pricedShops(t), "--dry-run", "--data-dir", folder, "--database-url=", "--redis-url="}
	if testkit.HasRealStores() {
		databaseURL = testkit.NewDatabase(t)
		args = append(args, "--database-url="+databaseURL, "--redis-url="+os.Getenv("TANDIAN_TEST_REDIS_URL"))
	}
	var out strings.Builder
	require.Zero(t, app.Main(t.Context(), args, app.Console{Out: &out, Err: &out}), out.String())
	assert.Contains(t, out.String(), "1 added")
	assert.NoDirExists(t, folder)
	if databaseURL != "" {
		db, err := sql.Open("postgres", databaseURL)
		require.NoError(t, err)
		defer db.Close()
		var tables int
		require.NoError(t, db.QueryRow(`SELECT count(*) FROM pg_tables WHERE schemaname = 'public'`).Scan(&tables))
		assert.Zero(t, tables)
	}
}

func TestADryRunNeitherChangesASiteNorMigratesIt(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	assert.Contains(t, site.ImportShops(pricedShops(t), "--dry-run", "--currency=AUD"), "1 added")
	assert.Equal(t, 1, site.Number(`SELECT count(*) FROM sites WHERE currency = 'CNY'`))

	site.Exec(`DELETE FROM goose_db_version WHERE version_id = (SELECT max(version_id) FROM goose_db_version)`)
	status, _, complaint := site.Command("import", "shops", pricedShops(t), "--dry-run")
	assert.Equal(t, 1, status)
	assert.Contains(t, complaint, "run tandian migrate")
}
