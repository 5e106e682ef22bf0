package feature

import (
	"context"
	"fmt"
	"strings"

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// batchRows bounds the rows that one transaction deletes or moves.
const batchRows = 1000

// PersonColumn says what becomes of a column's rows when their user deletes the account, or exports it.
type PersonColumn struct {
	// Name is TABLE.COLUMN.
	Name string
	// Close runs in the transaction that deletes the account, with the user's row locked. It may refuse.
	Close func(ctx context.Context, tx *outbox.Tx, userID int64) error
	// Erase runs later, until it reports no more. Each call does a bounded part, and is safe to repeat.
	Erase func(ctx context.Context, userID int64) (more bool, err error)
	// Kept is the reason for a column that needs neither.
	Kept string

	Export Export
	// Withheld is the reason for a column that is not exported.
	Withheld string
}

// Export is a file of a person's export, with an object for each of their rows.
type Export struct {
	File string
	// Fields is a list for SELECT. A field's name says how it is written: blog, comment, shop, user and voucher as
	// IDs of the API, *_at as times, is_* as booleans, *_json as it is, and photo and photos with their files.
	Fields string
	// Order is two columns that order the rows, and that an index has after the person's. Both are id unless given.
	Order string
}

// Exported adds an Export to a column.
func (c PersonColumn) Exported(export Export) PersonColumn {
	c.Export = export
	return c
}

// NotExported adds the reason why it has none.
func (c PersonColumn) NotExported(reason string) PersonColumn {
	c.Withheld = reason
	return c
}

// Deleted is a column whose rows are simply deleted with their user.
func Deleted(db *store.DB, name string) PersonColumn {
	table, column, _ := strings.Cut(name, ".")
	return PersonColumn{Name: name, Erase: func(ctx context.Context, userID int64) (bool, error) {
		deleted, err := db.Write(ctx, fmt.Sprintf(`DELETE FROM %[1]s WHERE id IN (SELECT id FROM %[1]s WHERE %s = $1 LIMIT $2)`, table, column),
			userID, batchRows)
		return deleted == batchRows, err
	}}
}

// ShopColumn says what becomes of a column's rows when their shop is merged into another.
type ShopColumn struct {
	// Name is TABLE.COLUMN.
	Name string
	// Move runs until it reports no more. Each call does a bounded part, and is safe beside another.
	Move func(ctx context.Context, tx *outbox.Tx, from, to int64) (more bool, err error)
	// MovedBy says what else deals with a column that has no Move.
	MovedBy string
}

// Moved is a column whose rows simply go to the other shop.
func Moved(name string) ShopColumn {
	table, column, _ := strings.Cut(name, ".")
	return ShopColumn{Name: name, Move: func(ctx context.Context, tx *outbox.Tx, from, to int64) (bool, error) {
		moved, err := tx.Exec(ctx, fmt.Sprintf(`UPDATE %[1]s SET %[2]s = $2 WHERE id IN (SELECT id FROM %[1]s WHERE %[2]s = $1 LIMIT $3)`,
			table, column), from, to, batchRows)
		return moved == batchRows, err
	}}
}
