package fulltext

import (
	"context"
	"fmt"

	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

// fillBatch is how many IDs one transaction looks at.
const fillBatch = 1000

// Lacking counts the rows that came into the source unannounced, as by an upgrade or an import.
func (x *Index) Lacking(ctx context.Context) (int64, error) {
	count, err := store.SelectOne[int64](ctx, x.db, x.sql(`SELECT (SELECT count(*) FROM {source} WHERE {where}) - (SELECT count(*) FROM {table})`))
	if err != nil {
		return 0, fmt.Errorf("counting %s: %w", x.Table, err)
	}
	return count, nil
}

// Fill indexes those rows. It is safe beside a running server, and beside itself.
func (x *Index) Fill(ctx context.Context) error {
	last, err := store.SelectOne[int64](ctx, x.db, x.sql(`SELECT COALESCE(max(id), 0) FROM {source}`))
	for done := int64(0); err == nil && done < last; done += fillBatch {
		err = x.writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return x.fill(store.Unprepared(ctx), tx, done) })
	}
	if err != nil {
		return fmt.Errorf("filling %s: %w", x.Table, err)
	}
	return nil
}

func (x *Index) fill(ctx context.Context, tx *outbox.Tx, after int64) error {
	ids, err := store.Select[int64](ctx, tx, x.sql(`
		SELECT id FROM {source} WHERE id > $1 AND id <= $2 AND {where}
		AND (SELECT rowid FROM {table} WHERE {table}.rowid = {source}.{key}) IS NULL ORDER BY id FOR NO KEY UPDATE`), after, after+fillBatch)
	if err != nil || len(ids) == 0 {
		return err
	}
	// Whoever held a lock may have indexed its row meanwhile.
	return x.Update(ctx, tx, ids)
}

// Audit reports an index that has more or fewer rows than its source.
func (x *Index) Audit(ctx context.Context, report *audit.Report) error {
	lacking, err := x.Lacking(ctx)
	if err != nil || lacking == 0 {
		return err
	}
	repair := func() error {
		if _, err := x.db.Write(ctx, x.sql(`DELETE FROM {table} WHERE rowid NOT IN (SELECT {key} FROM {source} WHERE {where})`)); err != nil {
			return err
		}
		return x.Fill(ctx)
	}
	return report.Differs(repair, "%s has %+d rows beside %s", x.Table, -lacking, x.Source)
}
