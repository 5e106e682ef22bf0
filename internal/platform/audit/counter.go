package audit

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// Counter is a column that must equal a total over other rows.
type Counter struct {
	Table, Column string
	// Totals is a query with the columns owner and total, grouped by owner. An
	// owner that it leaves out has the total 0, as all do without a query.
	Totals string
	// Base is an SQL expression that is added to the total, if any. It calls the row t.
	Base string
	// Changed drops the row's copies in Redis, if it has any.
	Changed func(tx *outbox.Tx, ids ...int64)
	// Repairing, if set, does what else a change to the locked row needs.
	Repairing func(ctx context.Context, tx *outbox.Tx, id int64) error
}

// Counters compares each counter with its rows, in one snapshot. It reads each
// table once: a subquery for every row would take hours where one row has most
// of the children, since PostgreSQL then scans them all each time.
func (r *Report) Counters(ctx context.Context, db *store.DB, writer *outbox.Writer, counters ...Counter) error {
	type difference struct{ ID, Stored, Expected int64 }
	for _, c := range counters {
		c.Base, c.Totals = cmp.Or(c.Base, "0"), cmp.Or(c.Totals, "SELECT 0 AS owner, 0 AS total")
		expected := c.Base + " + COALESCE(totals.total, 0)"
		differences, err := store.Select[difference](ctx, db, fmt.Sprintf(`
			SELECT t.id, t.%[1]s AS stored, %[2]s AS expected FROM %[3]s t LEFT JOIN (%[4]s) totals ON totals.owner = t.id
			WHERE t.%[1]s <> %[2]s ORDER BY t.id`, c.Column, expected, c.Table, c.Totals))
		if err != nil {
			return fmt.Errorf("checking %s of %s: %w", c.Column, c.Table, err)
		}
		for _, d := range differences {
			repair := func() error { return c.recount(ctx, writer, d.ID) }
			const line = "%s %d: %s is %d, but the rows give %d"
			if err := r.Differs(repair, line, c.Table, d.ID, c.Column, d.Stored, d.Expected); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c Counter) recount(ctx context.Context, writer *outbox.Writer, id int64) error {
	return writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
		// Counting after the lock, in a later statement, sees every finished writer.
		if _, err := store.Select[int64](ctx, tx, `SELECT id FROM `+c.Table+` WHERE id = $1 FOR NO KEY UPDATE`, id); err != nil {
			return err
		}
		if c.Changed != nil {
			c.Changed(tx, id)
		}
		if c.Repairing != nil {
			if err := c.Repairing(ctx, tx, id); err != nil {
				return err
			}
		}
		_, err := tx.Exec(ctx, fmt.Sprintf(`
			UPDATE %s AS t SET %s = %s + COALESCE((SELECT total FROM (%s) totals WHERE owner = $1), 0) WHERE id = $1`,
			c.Table, c.Column, c.Base, c.Totals), id)
		return err
	})
}
