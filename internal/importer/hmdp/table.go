package hmdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	batchSize    = 500
	sourcePrefix = "hmdp:"
)

// errPresent marks a row that the site already has.
var errPresent = errors.New("already there")

// table says how the rows of one hmdp table become values, and how those are stored.
type table[T any] struct {
	from, as string
	// convert may return anything once the record has a problem.
	convert func(*outbox.Tx, *record) T
	// save returns how many it added.
	save func(context.Context, *outbox.Tx, []T) (int, error)
}

func (t table[T]) load(ctx context.Context, r *run) error {
	var added, skipped int
	seen := map[int64]bool{}
	for rows := range slices.Chunk(r.tables[t.from], batchSize) {
		tried := false
		err := r.Writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
			if tried { // converting remembers what it has seen, so a batch cannot be repeated
				return errors.New("it collided with a running server; run the import again")
			}
			tried = true
			var values []T
			for _, row := range rows {
				rec := &record{Row: row, run: r, table: t.from}
				if rec.id = rec.number("id"); seen[rec.id] && rec.id != 0 {
					rec.refuse("an earlier row has the same id")
				}
				seen[rec.id] = true
				if value := t.convert(tx, rec); rec.problem == nil {
					values = append(values, value)
				} else if !errors.Is(rec.problem, errPresent) {
					skipped++
					r.note("skipped %s: %s", rec, rec.problem)
				}
			}
			if len(values) == 0 {
				return nil
			}
			count, err := t.save(store.Unprepared(ctx), tx, values)
			added += count
			return err
		})
		if err != nil {
			return fmt.Errorf("%s: %w", t.from, err)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return r.count(t.as, added, len(r.tables[t.from])-added-skipped, skipped)
}

func (r *run) count(what string, added, present, skipped int) error {
	_, err := fmt.Fprintf(r.Counts, "%s: %d added, %d already there, %d skipped\n", what, added, present, skipped)
	return err
}

// loadKeyed is load for a table of ours with a source_key. It keeps known up to date.
func (t table[T]) loadKeyed(ctx context.Context, r *run, known *ids) (err error) {
	if *known, err = r.imported(ctx, t.as); err != nil {
		return err
	}
	convert := t.convert
	t.convert = func(tx *outbox.Tx, rec *record) (none T) {
		if rec.require("id"); (*known)[rec.id] != 0 {
			rec.fail(errPresent)
			return none
		}
		return convert(tx, rec)
	}
	if err := t.load(ctx, r); err != nil {
		return err
	}
	*known, err = r.imported(ctx, t.as)
	return err
}

func (r *run) imported(ctx context.Context, table string) (ids, error) {
	type row struct {
		ID  int64
		Key string `sql:"source_key"`
	}
	rows, err := store.Select[row](ctx, r.DB, `SELECT id, source_key FROM `+table+` WHERE source_key LIKE $1`, sourcePrefix+"%")
	known := make(ids, len(rows))
	for _, row := range rows {
		old, _ := strconv.ParseInt(strings.TrimPrefix(row.Key, sourcePrefix), 10, 64) // sourceKey wrote it
		known[old] = row.ID
	}
	return known, err
}
