package page

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Spec describes lists that are rows of a table. The table needs an index on
// (Owner, Key, ID).
type Spec struct {
	Table, Owner, Key, ID string
	// Person is an SQL expression for Place.Person, if any. It calls the row t.
	Person string
	// Where is a further SQL condition, if any.
	Where string
	// OldestFirst lists by rising key.
	OldestFirst bool
}

// Table selects from the lists of many owners in one statement, which concurrent
// requests share. ent cannot say that, since it needs a limit for each owner.
type Table struct {
	db     *store.DB
	spec   Spec
	query  string
	places *batch.Loader[stretch, []Place]
	counts *batch.Loader[int64, int]
}

// stretch is the places that follow one place in one owner's list.
type stretch struct {
	owner, key, id int64
	limit          int
}

const (
	postgresPlaces = `SELECT s.n - 1 AS number, p.* FROM unnest($1::bigint[], $2::bigint[], $3::bigint[])
		WITH ORDINALITY AS s(owner, after_key, after_id, n), LATERAL (
			SELECT t.{key} AS k, t.{id} AS id, {person} AS person FROM {table} t WHERE {rest}) p`
	sqlitePlaces = `SELECT s.n AS number, t.{key} AS k, t.{id} AS id, {person} AS person
		FROM (SELECT key AS n, value AS owner, $2 ->> key AS after_key, $3 ->> key AS after_id FROM json_each($1)) s
		CROSS JOIN {table} t ON t.rowid IN (SELECT rowid FROM {table} WHERE {rest})`
	pastStart = `{owner} = s.owner AND {where} AND ({key}, {id}) {past} (s.after_key, s.after_id)
		ORDER BY {key} {way}, {id} {way} LIMIT $4`
	countRows = `SELECT {owner} AS owner, count(*) AS total FROM {table}
		WHERE {owner} = ANY($1) AND {where} GROUP BY {owner}`
)

// NewTable returns the Table that spec describes.
func NewTable(db *store.DB, spec Spec) *Table {
	template := sqlitePlaces
	if db.IsPostgres() {
		template = postgresPlaces
	}
	t := &Table{db: db, spec: spec, query: spec.fill(strings.Replace(template, "{rest}", pastStart, 1))}
	t.places, t.counts = batch.NewLoader(t.loadPlaces), batch.NewLoader(t.loadCounts)
	return t
}

func (s Spec) fill(template string) string {
	past, way := "<", "DESC"
	if s.OldestFirst {
		past, way = ">", "ASC"
	}
	return strings.NewReplacer(
		"{table}", s.Table, "{owner}", s.Owner, "{key}", s.Key, "{id}", s.ID, "{past}", past, "{way}", way,
		"{person}", cmp.Or(s.Person, "0"), "{where}", cmp.Or(s.Where, "true"),
	).Replace(template)
}

// Select is a Selector.
func (t *Table) Select(ctx context.Context, starts []Start, limit int) ([][]Place, error) {
	beginning := Place{Key: math.MaxInt64}
	if t.spec.OldestFirst {
		beginning = Place{Key: math.MinInt64}
	}
	return t.places.Load(ctx, slice.Map(starts, func(start Start) stretch {
		after := lo.FromPtrOr(start.After, beginning)
		return stretch{start.Owner, after.Key, after.ID, limit}
	}))
}

// Counts returns the length of each owner's list, which is the same for every viewer.
func (t *Table) Counts(ctx context.Context, owners []int64) ([]int, error) {
	return t.counts.Load(ctx, owners)
}

func (t *Table) loadPlaces(ctx context.Context, wanted []stretch) (map[stretch][]Place, error) {
	type row struct{ Number, K, ID, Person int64 }
	found := make(map[stretch][]Place, len(wanted))
	for limit, stretches := range lo.GroupBy(wanted, func(s stretch) int { return s.limit }) {
		owners := slice.Map(stretches, func(s stretch) int64 { return s.owner })
		keys := slice.Map(stretches, func(s stretch) int64 { return s.key })
		ids := slice.Map(stretches, func(s stretch) int64 { return s.id })
		rows, err := store.Select[row](ctx, t.db, t.query, owners, keys, ids, limit)
		if err != nil {
			return nil, fmt.Errorf("listing %s: %w", t.spec.Table, err)
		}
		for _, r := range rows {
			found[stretches[r.Number]] = append(found[stretches[r.Number]], Place{r.K, r.ID, r.Person})
		}
	}
	for _, places := range found {
		slices.SortFunc(places, Compare)
		if !t.spec.OldestFirst {
			slices.Reverse(places)
		}
	}
	return found, nil
}

func (t *Table) loadCounts(ctx context.Context, owners []int64) (map[int64]int, error) {
	rows, err := store.Select[struct{ Owner, Total int64 }](ctx, t.db, t.spec.fill(countRows), owners)
	counts := make(map[int64]int, len(rows))
	for _, row := range rows {
		counts[row.Owner] = int(row.Total)
	}
	return counts, err
}
