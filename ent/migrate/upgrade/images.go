package upgrade

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

const imageBatch = 200

// imageColumn holds image URLs. user is an expression for who saved them, which shops and types never recorded.
type imageColumn struct {
	table, column, user string
	isList              bool
}

// recordImageUses finds the uploads that each row shows, whichever release stored them.
func recordImageUses(ctx context.Context, tx *sql.Tx) error {
	for _, column := range []imageColumn{
		{table: "blogs", column: "image_urls", user: "author_id", isList: true},
		{table: "shops", column: "image_urls", user: "0", isList: true},
		{table: "users", column: "avatar_url", user: "id"},
		{table: "shop_types", column: "icon_url", user: "0"},
	} {
		if err := column.recordUses(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}

// pruneStoredImages drops the rows of deleted images, and of those that were never uploaded.
func pruneStoredImages(ctx context.Context, tx *sql.Tx) error {
	return exec(ctx, tx, `
		DELETE FROM stored_images WHERE deleting_until = 0
		AND NOT EXISTS (SELECT 1 FROM image_uses WHERE name = stored_images.name)
		AND NOT EXISTS (SELECT 1 FROM image_holds WHERE name = stored_images.name)`)
}

func (c imageColumn) recordUses(ctx context.Context, tx *sql.Tx) error {
	type row struct {
		id, userID int64
		text       string
	}
	query := fmt.Sprintf(`SELECT id, %s, %s FROM %s WHERE %[2]s IS NOT NULL AND id > $1 ORDER BY id LIMIT $2`, c.user, c.column, c.table)
	for after := int64(0); ; {
		rows, err := collect(ctx, tx, func(r *row) []any { return []any{&r.id, &r.userID, &r.text} }, query, after, imageBatch)
		if err != nil || len(rows) == 0 {
			return err
		}
		var values []string
		for _, r := range rows {
			names, err := c.uploadsIn(r.text)
			if err != nil {
				return fmt.Errorf("the images of row %d of %s: %w", r.id, c.table, err)
			}
			for _, name := range names { // A name has only the characters of uploadName, so it needs no escaping.
				values = append(values, fmt.Sprintf("('%s', '%s.%s', %d, %d)", name, c.table, c.column, r.id, r.userID))
			}
			after = r.id
		}
		if len(values) == 0 {
			continue
		}
		if err := exec(ctx, tx, `INSERT INTO image_uses (name, column_name, row_id, user_id) VALUES `+strings.Join(values, ", ")); err != nil {
			return err
		}
	}
}

var uploadName = regexp.MustCompile(`[0-9a-f]{32}-\d{1,5}x\d{1,5}\.(?:jpg|png|webp)`)

// uploadsIn returns each name that occurs in a value of the column, however often it is percent-encoded.
func (c imageColumn) uploadsIn(text string) (names []string, err error) {
	addresses := []string{text}
	if c.isList {
		if err := json.Unmarshal([]byte(text), &addresses); err != nil {
			return nil, err
		}
	}
	for _, address := range addresses {
		for {
			decoded, err := url.PathUnescape(address)
			if err != nil || decoded == address {
				break
			}
			address = decoded
		}
		names = append(names, uploadName.FindAllString(address, -1)...)
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
