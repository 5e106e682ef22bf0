package media

import (
	"context"
	"fmt"

	"github.com/tandian/tandian/internal/platform/store"
)

// No record of uses is kept. The columns that hold URLs are asked, so the answer is right whoever wrote them: a
// feature, an importer or an instance of release 1. A new column of image URLs must join both statements.

// countUsesOnPostgres takes an upload's name and its path. Each LIKE is the condition of a partial index.
const countUsesOnPostgres = `SELECT
	(SELECT count(*) FROM blogs WHERE image_urls @> jsonb_build_array($2::text)) +
	(SELECT count(*) FROM shops WHERE image_urls @> jsonb_build_array($2::text)) +
	(SELECT count(*) FROM users WHERE avatar_url LIKE '/images/%' AND avatar_url = $2) +
	(SELECT count(*) FROM blogs WHERE image_urls::text LIKE '%://%/images/%-%x%' AND strpos(image_urls::text, $1) > 0) +
	(SELECT count(*) FROM shops WHERE image_urls::text LIKE '%://%/images/%-%x%' AND strpos(image_urls::text, $1) > 0) +
	(SELECT count(*) FROM users WHERE avatar_url LIKE '%://%/images/%-%x%' AND strpos(avatar_url, $1) > 0) +
	(SELECT count(*) FROM shop_types WHERE strpos(icon_url, $1) > 0)`

// countUsesOnSQLite reads every URL. Those of blogs and shops are packed together in an index.
const countUsesOnSQLite = `SELECT
	(SELECT count(*) FROM blogs WHERE image_urls IS NOT NULL AND strpos(CAST(image_urls AS text), $1) > 0) +
	(SELECT count(*) FROM shops WHERE image_urls IS NOT NULL AND strpos(CAST(image_urls AS text), $1) > 0) +
	(SELECT count(*) FROM users WHERE strpos(avatar_url, $1) > 0) +
	(SELECT count(*) FROM shop_types WHERE strpos(icon_url, $1) > 0)`

// isUsed reports whether anything shows an upload, by its path or by a full address.
func isUsed(ctx context.Context, tx *store.Tx, name string) (bool, error) {
	query, args := countUsesOnSQLite, []any{name}
	if tx.IsPostgres() {
		query, args = countUsesOnPostgres, []any{name, PathPrefix + name}
	}
	// It is planned afresh, since a plan that was made for empty tables would read them whole.
	uses, err := store.SelectOne[int](store.Unprepared(ctx), tx, query, args...)
	if err != nil {
		return false, fmt.Errorf("looking for an image's uses: %w", err)
	}
	return uses > 0, nil
}
