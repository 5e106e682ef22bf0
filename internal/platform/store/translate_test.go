package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func openTemporary(t *testing.T, options Options) *DB {
	db, err := OpenSQLite(t.Context(), filepath.Join(t.TempDir(), "tandian.db"), options)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

func TestBothDatabasesGiveTheSameAnswer(t *testing.T) {
	t.Parallel()
	databases := []*DB{openTemporary(t, Options{})}
	if url := os.Getenv("TANDIAN_TEST_DATABASE_URL"); url != "" {
		postgres, err := OpenPostgres(t.Context(), url, Options{AsItIs: true})
		require.NoError(t, err)
		defer postgres.Close()
		databases = append(databases, postgres)
	}
	numbers, words := []int64{7, 2}, []string{"a", "it's"}
	for _, c := range []struct {
		query string
		args  []any
		want  []string
	}{
		{`SELECT n FROM unnest($1::bigint[]) AS t(n) WHERE n = ANY($2)`, []any{numbers, []int64{2, 3}}, []string{"2"}},
		{`SELECT n FROM unnest($1::bigint[]) AS t(n) WHERE n <> ALL($2)`, []any{numbers, []int64{2}}, []string{"7"}},
		{`SELECT n FROM unnest($1::bigint[]) AS t(n) WHERE n = ANY($2)`, []any{numbers, []int64(nil)}, nil},
		{"SELECT w || n FROM unnest($1::bigint[],\n$2::text[])\nAS t(n, w) ORDER BY n", []any{numbers, words}, []string{"it's2", "a7"}},
		{`SELECT $1::bigint / 2`, []any{7}, []string{"3"}},
		{`SELECT $1::float8 / 2`, []any{7}, []string{"3.5"}},
		{`SELECT CAST(n AS double precision) / 2 FROM unnest($1::bigint[]) AS t(n) WHERE n > 2`, []any{numbers}, []string{"3.5"}},
		{`SELECT COALESCE(sum(n), 0)::bigint / 2 FROM unnest($1::bigint[]) AS t(n)`, []any{numbers}, []string{"4"}},
		{`SELECT CAST(3 * sum(n) AS bigint) / 2 FROM unnest($1::bigint[]) AS t(n)`, []any{numbers}, []string{"13"}},
		{`WITH pair(a, b) AS (VALUES (1, 5)) SELECT GREATEST(a, b) - LEAST(a, b) FROM pair`, nil, []string{"4"}},
		{`SELECT strpos('小笼包', '包')`, nil, []string{"3"}},
		{`SELECT count(*) WHERE 'Tea' LIKE 't%'`, nil, []string{"0"}},
		{`SELECT 'a::b now() FOR UPDATE ''x''' -- lower(it's)`, nil, []string{"a::b now() FOR UPDATE 'x'"}},
		{`SELECT 1 FOR UPDATE SKIP LOCKED`, nil, []string{"1"}},
		{"SELECT 1\nFOR SHARE", nil, []string{"1"}},
		{`SELECT 1 FOR NO KEY UPDATE`, nil, []string{"1"}},
	} {
		for _, db := range databases {
			got, err := Select[string](t.Context(), db, c.query, c.args...)
			require.NoError(t, err, c.query)
			assert.Equal(t, c.want, got, "%s, on PostgreSQL: %t", c.query, db.IsPostgres())
		}
	}
}

func TestAFormThatIsNotKnownIsRefused(t *testing.T) {
	t.Parallel()
	db := openTemporary(t, Options{})
	for query, form := range map[string]string{
		`SELECT like_count::float8 / 2 FROM blogs`:          "::float8",
		`SELECT (latitude / 2)::bigint FROM shops`:          "::bigint",
		`SELECT $1::numeric / 2`:                            "::numeric",
		`SELECT CAST(like_count AS numeric) / 2 FROM blogs`: "AS numeric)",
		`SELECT lower(title) FROM blogs`:                    "lower(",
		`SELECT array_agg(id) FROM blogs`:                   "array_agg(",
		`SELECT * FROM unnest($1::bigint[])`:                "unnest(",
		`SELECT 1 WHERE 1 = ANY(SELECT 1)`:                  "ANY(",
		`SELECT id FROM blogs WHERE title ILIKE 'a'`:        "ILIKE",
		`SELECT now() - interval '1 day'`:                   "interval",
		`SELECT id FROM blogs FOR UPDATE NOWAIT`:            "NOWAIT",
	} {
		_, err := Select[string](t.Context(), db, query)
		assert.ErrorContains(t, err, `cannot translate "`+form+`"`)
		_, err = db.Exec(t.Context(), query)
		assert.ErrorContains(t, err, "IsPostgres")
	}
}
