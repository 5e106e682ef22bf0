package system

import (
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

// newRole adds a role with no rights. Call it before making its database, which must be dropped first.
func newRole(t *testing.T) string {
	testkit.NeedRealStores(t)
	server, name := os.Getenv("TANDIAN_TEST_DATABASE_URL"), "tandian_test_"+strings.ToLower(rand.Text())
	execSQL(t, server, "CREATE ROLE "+name+" LOGIN PASSWORD 'hunter2'")
	t.Cleanup(func() { execSQL(t, server, "DROP ROLE "+name) })
	return name
}

func asRole(t *testing.T, role, address string) string {
	parsed, err := url.Parse(address)
	require.NoError(t, err)
	parsed.User = url.UserPassword(role, "hunter2")
	return parsed.String()
}

func TestOtherRolesGetNoRightsOnOurTables(t *testing.T) {
	t.Parallel()
	ours, anonymous := newRole(t), newRole(t)
	admin, _ := blankDatabase(t, "OWNER "+ours)
	address := asRole(t, ours, admin)
	execSQL(t, address, "ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON TABLES TO "+anonymous+
		"; ALTER DEFAULT PRIVILEGES IN SCHEMA public GRANT ALL ON SEQUENCES TO "+anonymous+"; CREATE TABLE neighbours (name text)")
	openToAnonymous := func() int {
		return number(t, asRole(t, anonymous, admin), `
			SELECT count(*) FROM pg_class WHERE relnamespace = 'public'::regnamespace AND CASE relkind
				WHEN 'r' THEN has_any_column_privilege(oid, 'SELECT, INSERT, UPDATE') OR has_table_privilege(oid, 'DELETE, TRUNCATE')
				WHEN 'S' THEN has_sequence_privilege(oid, 'USAGE, SELECT, UPDATE') END`)
	}
	site := testkit.Start(t, onDatabase(address))
	assert.Equal(t, 1, openToAnonymous(), "only the neighbours' table")
	assert.NotContains(t, site.Log.String(), anonymous, "no table was open when its migration committed")

	// An earlier release, or a restored backup, leaves them open.
	execSQL(t, address, "GRANT ALL ON ALL TABLES IN SCHEMA public TO "+anonymous+
		"; GRANT ALL ON ALL SEQUENCES IN SCHEMA public TO "+anonymous+"; GRANT SELECT (phone) ON users TO PUBLIC")
	require.Greater(t, openToAnonymous(), 20)
	site.Restart()
	assert.Equal(t, 1, openToAnonymous())
	assert.Contains(t, site.Log.String(), anonymous)
	busyHour(t, site, 2)
}

func TestARoleWithoutRightsIsToldWhatToRun(t *testing.T) {
	t.Parallel()
	first, second := newRole(t), newRole(t)
	admin, _ := blankDatabase(t, "")
	for _, step := range []struct{ role, remedy string }{
		{first, "GRANT USAGE, CREATE ON SCHEMA public TO " + first},
		{second, "GRANT " + first + " TO " + second},
	} {
		address := asRole(t, step.role, admin)
		assertRefused(t, step.remedy, address, sharedRedis)
		execSQL(t, admin, step.remedy)
		status, said := openStores(t, address, sharedRedis)
		assert.Zero(t, status, said)
	}
}
