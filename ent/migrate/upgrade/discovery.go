package upgrade

import (
	"context"
	"database/sql"
	"strings"
)

// addDiscovery makes what ent cannot describe. The server fills the two tables when it starts. In SQLite, a later
// migration that rebuilds the table of blogs must make blog_trend again.
func addDiscovery(postgres bool) step {
	// A search reads all of GIN's list of pending rows, so that is kept short.
	tables := []string{
		`CREATE TABLE {name} (rowid bigint PRIMARY KEY, terms tsvector NOT NULL)`,
		`CREATE INDEX {name}_terms ON {name} USING gin (terms) WITH (gin_pending_list_limit = 512)`,
	}
	if !postgres {
		tables = []string{
			`CREATE VIRTUAL TABLE {name} USING fts5(terms, content='', contentless_delete=1, detail=none, tokenize="ascii tokenchars '#'")`,
		}
	}
	return func(ctx context.Context, tx *sql.Tx) error {
		for _, name := range []string{"blog_terms", "user_terms"} {
			for _, statement := range tables {
				if err := exec(ctx, tx, strings.ReplaceAll(statement, "{name}", name)); err != nil {
					return err
				}
			}
		}
		return exec(ctx, tx, `CREATE INDEX blog_trend ON blogs ((score + 1000000 * floor(373946 * ln(like_count + 1))), id)`)
	}
}
