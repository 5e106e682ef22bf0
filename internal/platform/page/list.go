package page

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/slice"
	"github.com/tandian/tandian/internal/platform/store"
)

// Spec describes lists that each belong to one owner, such as a blog's
// comments. The table needs an index on (Owner, Key, ID).
type Spec struct {
	Kind                  Kind
	Table, Owner, Key, ID string
	// Where is a further SQL condition, if any.
	Where string
	// OldestFirst lists by rising key.
	OldestFirst bool
}

// List reads a page for each of many owners in one statement, which concurrent
// requests for the same window share.
type List struct {
	db     *store.DB
	spec   Spec
	query  string
	pages  *batch.Loader[ownerWindow, []Place]
	counts *batch.Loader[int64, int]
}

type ownerWindow struct {
	owner  int64
	window Window
}

const (
	postgresPages = `SELECT o.owner, p.k, p.id FROM unnest($1::bigint[]) AS o(owner), LATERAL (
		SELECT {key} AS k, {id} AS id FROM {table} WHERE {owner} = o.owner AND {rest}) p`
	sqlitePages = `SELECT t.{owner} AS owner, t.{key} AS k, t.{id} AS id FROM (SELECT value FROM json_each($1)) o
		CROSS JOIN {table} t ON t.rowid IN (SELECT rowid FROM {table} WHERE {owner} = o.value AND {rest})`
	pastCursor = `{where} AND ({key}, {id}) {past} ($2, $3) ORDER BY {key} {way}, {id} {way} LIMIT $4`
	countRows  = `SELECT {owner} AS owner, count(*) AS total FROM {table} WHERE {owner} = ANY($1) AND {where} GROUP BY {owner}`
)

// NewList returns the List that spec describes.
func NewList(db *store.DB, spec Spec) *List {
	template := sqlitePages
	if db.IsPostgres() {
		template = postgresPages
	}
	l := &List{db: db, spec: spec, query: spec.fill(strings.Replace(template, "{rest}", pastCursor, 1))}
	l.pages, l.counts = batch.NewLoader(l.loadPages), batch.NewLoader(l.loadCounts)
	return l
}

func (s Spec) fill(template string) string {
	past, way := "<", "DESC"
	if s.OldestFirst {
		past, way = ">", "ASC"
	}
	return strings.NewReplacer("{table}", s.Table, "{owner}", s.Owner, "{key}", s.Key, "{id}", s.ID,
		"{where}", cmp.Or(s.Where, "true"), "{past}", past, "{way}", way).Replace(template)
}

// Pages returns the requested page of each owner's list.
func (l *List) Pages(ctx context.Context, owners []int64, request Request) ([]Page, error) {
	window, err := request.Window(l.spec.Kind)
	if err != nil {
		return nil, err
	}
	found, err := l.pages.Load(ctx, slice.Map(owners, func(owner int64) ownerWindow { return ownerWindow{owner, window} }))
	return slice.Map(found, window.Cut), err
}

// Counts returns the length of each owner's list.
func (l *List) Counts(ctx context.Context, owners []int64) ([]int, error) {
	return l.counts.Load(ctx, owners)
}

// Places returns, by owner, the places in the window and one more.
func (l *List) Places(ctx context.Context, owners []int64, window Window) (map[int64][]Place, error) {
	type row struct{ Owner, K, ID int64 }
	after := window.After
	if !window.Resumed {
		after = Place{Key: math.MaxInt64}
		if l.spec.OldestFirst {
			after = Place{Key: math.MinInt64}
		}
	}
	rows, err := store.Select[row](ctx, l.db, l.query, owners, after.Key, after.ID, window.Size+1)
	slices.SortFunc(rows, func(a, b row) int { return Compare(Place{a.K, a.ID}, Place{b.K, b.ID}) })
	if !l.spec.OldestFirst {
		slices.Reverse(rows)
	}
	places := make(map[int64][]Place, len(owners))
	for _, r := range rows {
		places[r.Owner] = append(places[r.Owner], Place{r.K, r.ID})
	}
	return places, err
}

// Compare orders places by rising key, then ID.
func Compare(a, b Place) int { return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.ID, b.ID)) }

func (l *List) loadPages(ctx context.Context, wanted []ownerWindow) (map[ownerWindow][]Place, error) {
	owners := map[Window][]int64{}
	for _, w := range wanted {
		owners[w.window] = append(owners[w.window], w.owner)
	}
	found := make(map[ownerWindow][]Place, len(wanted))
	for window, sharing := range owners {
		places, err := l.Places(ctx, sharing, window)
		if err != nil {
			return nil, err
		}
		for owner, list := range places {
			found[ownerWindow{owner, window}] = list
		}
	}
	return found, nil
}

func (l *List) loadCounts(ctx context.Context, owners []int64) (map[int64]int, error) {
	rows, err := store.Select[struct{ Owner, Total int64 }](ctx, l.db, l.spec.fill(countRows), owners)
	counts := make(map[int64]int, len(rows))
	for _, row := range rows {
		counts[row.Owner] = int(row.Total)
	}
	return counts, err
}
