package hmdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/samber/lo"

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
	// from is hmdp's name for the table, and as is the one in the report.
	from, as string
	// convert may return anything once the record has a problem.
	convert func(*outbox.Tx, *record) T
	// save returns how many it added.
	save func(context.Context, *outbox.Tx, []T) (int, error)
}

func (t table[T]) load(ctx context.Context, r *run) error {
	var added, skipped, maybeDeleted int
	seen := map[int64]bool{}
	for rows := range slices.Chunk(r.tables[t.from], batchSize) {
		tried := false
		err := r.Writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error {
			if tried { // Converting a row marks it as seen, so a batch cannot be retried.
				return errors.New("it collided with a running server; run the import again")
			}
			tried = true
			var values []T
			var marks []string
			for _, row := range rows {
				rec := &record{Row: row, run: r, table: t.from}
				rec.id = rec.number("id")
				if seen[rec.id] && rec.id != 0 {
					rec.refuse("an earlier row has the same id")
				}
				seen[rec.id] = true
				value := t.convert(tx, rec)
				switch {
				case rec.problem == nil:
					values = append(values, value)
					marks = append(marks, rec.mark)
				case errors.Is(rec.problem, errMaybeDeleted):
					skipped++
					maybeDeleted++
				case !errors.Is(rec.problem, errPresent):
					skipped++
					r.note("skipped %s: %s", rec, rec.problem)
				}
			}
			if len(values) == 0 {
				return nil
			}
			if err := saveMarks(ctx, tx, lo.Compact(marks)); err != nil {
				return err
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
	r.noteMaybeDeleted(t.as, maybeDeleted)
	return r.count(t.as, added, len(r.tables[t.from])-added-skipped, skipped)
}

func (r *run) count(what string, added, present, skipped int) error {
	_, err := fmt.Fprintf(r.Counts, "%s: %d added, %d already there, %d skipped\n", what, added, present, skipped)
	return err
}

// selector is an ent query's Select, of any table.
type selector interface {
	Scan(ctx context.Context, into any) error
}

// loadKeyed is load for a table of ours that has a source_key. It skips the rows that an earlier
// run stored, and returns the IDs of old and new rows. imported selects their id and source_key.
func (t table[T]) loadKeyed(ctx context.Context, r *run, imported func() selector) (idMap, error) {
	known, err := readIDs(ctx, imported())
	if err != nil {
		return nil, err
	}
	if err := t.loadNew(ctx, r, known); err != nil {
		return nil, err
	}
	return readIDs(ctx, imported())
}

// loadNew is load for the rows that are not among the known ones, and that no earlier run brought.
func (t table[T]) loadNew(ctx context.Context, r *run, known idMap) error {
	convert := t.convert
	t.convert = func(tx *outbox.Tx, rec *record) (none T) {
		rec.require("id")
		if known[rec.id] != 0 {
			rec.fail(errPresent)
			return none
		}
		if r.marks.has(rowMark(rec)) {
			rec.refuse("it has been deleted since an earlier run")
			return none
		}
		rec.mark = rowMark(rec)
		return convert(tx, rec)
	}
	return t.load(ctx, r)
}

func readIDs(ctx context.Context, imported selector) (idMap, error) {
	var rows []struct {
		ID        int64  `sql:"id"`
		SourceKey string `sql:"source_key"`
	}
	if err := imported.Scan(ctx, &rows); err != nil {
		return nil, fmt.Errorf("reading what has been imported: %w", err)
	}
	known := make(idMap, len(rows))
	for _, row := range rows {
		known[oldID(row.SourceKey)] = row.ID
	}
	return known, nil
}

func oldID(sourceKey string) int64 {
	old, _ := strconv.ParseInt(strings.TrimPrefix(sourceKey, sourcePrefix), 10, 64) // record.sourceKey wrote it.
	return old
}

// inBatches calls write for each batch of items, in a transaction of its own.
func inBatches[T any](ctx context.Context, r *run, items []T, write func(context.Context, *outbox.Tx, []T) error) error {
	for batch := range slices.Chunk(items, batchSize) {
		err := r.Writer.Tx(ctx, func(ctx context.Context, tx *outbox.Tx) error { return write(ctx, tx, batch) })
		if err != nil {
			return err
		}
	}
	return nil
}
