// Package fulltext finds rows by their terms, in a table that SQL keeps: a tsvector under a GIN index in PostgreSQL, and
// FTS5 in SQLite. The terms are made in Go, so neither database's rules of language play a part.
package fulltext

import (
	"context"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Spec describes an index.
type Spec struct {
	// Table has the columns rowid and terms. A migration makes it.
	Table string
	// Source is the table that is indexed, Key its unique column that orders the results, and Where the rows that count.
	Source, Key, Where string
	// Read returns the terms of those of some rows that count, by key. A term is letters, digits and #.
	Read func(ctx context.Context, tx *outbox.Tx, ids []int64) (map[int64][]string, error)
}

// Index is one such table.
type Index struct {
	Spec
	db     *store.DB
	writer *outbox.Writer
}

// New returns the index that spec describes.
func New(db *store.DB, writer *outbox.Writer, spec Spec) *Index {
	return &Index{Spec: spec, db: db, writer: writer}
}

// sql fills in a statement's names.
func (x *Index) sql(statement string) string {
	return strings.NewReplacer("{table}", x.Table, "{source}", x.Source, "{key}", x.Key, "{where}", x.Where).Replace(statement)
}

// Remove takes out rows of the source, which are locked and still exist.
func (x *Index) Remove(ctx context.Context, tx *outbox.Tx, ids []int64) error {
	if _, err := tx.Exec(ctx, x.sql(`DELETE FROM {table} WHERE rowid IN (SELECT {key} FROM {source} WHERE id = ANY($1))`), ids); err != nil {
		return fmt.Errorf("removing rows from %s: %w", x.Table, err)
	}
	return nil
}

// Update indexes locked rows again.
func (x *Index) Update(ctx context.Context, tx *outbox.Tx, ids []int64) error {
	if err := x.Remove(ctx, tx, ids); err != nil {
		return err
	}
	return x.Add(ctx, tx, ids)
}

// Add indexes locked rows that are not yet in the index.
func (x *Index) Add(ctx context.Context, tx *outbox.Tx, ids []int64) error {
	terms, err := x.Read(ctx, tx, ids)
	if err != nil || len(terms) == 0 {
		return err
	}
	keys := lo.Keys(terms)
	texts := slice.Map(keys, func(key int64) string { return strings.Join(terms[key], " ") })
	value := lo.Ternary(tx.IsPostgres(), `array_to_tsvector(string_to_array(t, ' '))`, `t`)
	_, err = tx.Exec(ctx, x.sql(`INSERT INTO {table} (rowid, terms)
		SELECT k, `+value+` FROM unnest($1::bigint[], $2::text[]) AS added(k, t) ORDER BY k`), keys, texts)
	if err != nil {
		return fmt.Errorf("adding rows to %s: %w", x.Table, err)
	}
	return nil
}

// Query asks for the rows that have all of some terms, and lack another if that is given.
type Query struct {
	All     []string
	Without string
	// Others may be nil. It returns the terms that will do in place of one.
	Others func(term string) []string
}

// Find returns the highest keys below one, falling.
func (x *Index) Find(ctx context.Context, query Query, below int64, limit int) (keys []int64, err error) {
	if len(query.All) == 0 {
		return nil, nil
	}
	if x.db.IsPostgres() {
		keys, err = x.findInPostgres(ctx, query.text(`'`, " | ", " & ", " & !"), below, limit)
	} else {
		keys, err = store.Select[int64](store.Searching(ctx), x.db,
			x.sql(`SELECT rowid FROM {table} WHERE {table} MATCH $1 AND rowid < $2 ORDER BY rowid DESC LIMIT $3`),
			query.text(`"`, " OR ", " AND ", " NOT "), below, limit)
	}
	if err != nil {
		return nil, fmt.Errorf("searching %s: %w", x.Table, err)
	}
	return keys, nil
}

func (q Query) text(quote, or, and, not string) string {
	choices := slice.Map(q.All, func(term string) string {
		terms := []string{term}
		if q.Others != nil {
			terms = append(terms, q.Others(term)...)
		}
		return "(" + quote + strings.Join(terms, quote+or+quote) + quote + ")"
	})
	text := strings.Join(choices, and)
	if q.Without != "" {
		text += not + quote + q.Without + quote
	}
	return text
}

// findInPostgres first reads the next rows in order, which soon fills a page of a common word. A GIN index has no order,
// so it must fetch and sort every match, and is asked only once the word has proved rare. The planner is kept out of
// that choice, since it takes two common words to be common together.
func (x *Index) findInPostgres(ctx context.Context, query string, below int64, limit int) ([]int64, error) {
	const mostRows = 30_000
	for _, rowsForEachMatch := range []int{100, 1000} {
		keys, err := store.Select[int64](store.Unprepared(ctx), x.db, x.sql(`
			SELECT rowid FROM (SELECT rowid, terms FROM {table} WHERE rowid < $2 ORDER BY rowid DESC LIMIT $4) next
			WHERE terms @@ (SELECT $1::text::tsquery) ORDER BY rowid DESC LIMIT $3`), query, below, limit, min(limit*rowsForEachMatch, mostRows))
		if err != nil || len(keys) == limit {
			return keys, err
		}
		if len(keys) == 0 {
			break // A longer look is not likely to fill the page.
		}
	}
	return store.Select[int64](store.Searching(ctx), x.db, x.sql(`
		SELECT rowid FROM (SELECT rowid FROM {table} WHERE terms @@ (SELECT $1::text::tsquery) OFFSET 0) matches
		WHERE rowid < $2 ORDER BY rowid DESC LIMIT $3`), query, below, limit)
}
