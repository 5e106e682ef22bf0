package upgrade

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

func keepShopIdentities(ctx context.Context, tx *sql.Tx) error {
	return exec(ctx, tx, `INSERT INTO shop_sources (key, shop_id) SELECT source_key, id FROM shops WHERE source_key IS NOT NULL`)
}

// protectCorrections keeps files from changing what people may have set. Nothing says which fields of
// an imported shop they have corrected, but only they made the other shops, or closed any.
func protectCorrections(ctx context.Context, tx *sql.Tx) error {
	const fields = `"name","type","location","address","area","price","hours","phone","website","tags"`
	for _, statement := range []string{
		`UPDATE shops SET unsure_fields = '[` + fields + `]' WHERE source_key IS NOT NULL`,
		`UPDATE shops SET edited_fields = '["closed"]' WHERE source_key IS NOT NULL AND closed`,
		`UPDATE shops SET edited_fields = '[` + fields + `]' WHERE source_key IS NULL AND NOT closed`,
		`UPDATE shops SET edited_fields = '[` + fields + `,"closed"]' WHERE source_key IS NULL AND closed`,
	} {
		if err := exec(ctx, tx, statement); err != nil {
			return err
		}
	}
	return nil
}

// dateImportMarks tells hmdp-import, on a site that it has filled, that what is older than this has no marks.
func dateImportMarks(ctx context.Context, tx *sql.Tx) error {
	return exec(ctx, tx, `
		INSERT INTO import_marks (key) SELECT CAST($1 AS text) || (SELECT coalesce(max(id), 0) FROM users)
		WHERE EXISTS (SELECT 1 FROM shops WHERE source_key LIKE 'hmdp:%') OR EXISTS (SELECT 1 FROM blogs WHERE source_key LIKE 'hmdp:%')`,
		fmt.Sprintf("upgraded %d ", time.Now().Unix()))
}
