package store

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// This file turns SQL written for PostgreSQL into SQLite's. It rewrites a few forms, and refuses any other cast or
// function, because SQLite would often run one and give another answer. Two differences remain for a statement's
// author to mind: NULL sorts first in SQLite, and GREATEST or LEAST of a NULL is NULL there.

// rewrites are applied in order.
var rewrites = []struct {
	form *regexp.Regexp
	with string
}{
	// SQLite's writers run one at a time, and need no row locks.
	{regexp.MustCompile(`\s+FOR (NO KEY UPDATE|UPDATE|KEY SHARE|SHARE)( OF \w+(, \w+)*)?( SKIP LOCKED)?`), ""},
	// A parameter's cast only tells PostgreSQL its type, unless it makes a fraction of a whole number.
	{regexp.MustCompile(`(\$\d+)::(bigint|int|integer|text|float8)\[\]`), "$1"},
	{regexp.MustCompile(`(\$\d+)::(bigint|int|integer|text|boolean|bytea|timestamptz|jsonb)\b`), "$1"},
	{regexp.MustCompile(`(\$\d+)::float8\b`), "CAST($1 AS double precision)"},
	// A sum of whole numbers is a decimal in PostgreSQL, and whole already in SQLite.
	{regexp.MustCompile(`(?i)\b(sum\([\w.]+\)|COALESCE\(sum\([\w.]+\), 0\))::bigint\b`), "$1"},
	{regexp.MustCompile(`\bCAST\(((?:\d+ \* )?sum\([\w.]+\)) AS bigint\)`), "($1)"},
	// A list is an array in PostgreSQL, and JSON in SQLite.
	{regexp.MustCompile(`= ANY\((\$\d+)\)`), "IN (SELECT value FROM json_each($1))"},
	{regexp.MustCompile(`<> ALL\((\$\d+)\)`), "NOT IN (SELECT value FROM json_each($1))"},
	{regexp.MustCompile(`(?i)\bGREATEST\(`), "max("},
	{regexp.MustCompile(`(?i)\bLEAST\(`), "min("},
	{regexp.MustCompile(`\bstrpos\(`), "instr("},
	{regexp.MustCompile(`\bnow\(\)`), "strftime('%Y-%m-%d %H:%M:%f', 'now')"},
}

// known are the words that may stand before a bracket: functions that mean the same in both databases, SQLite's own
// that the rewrites produce, and keywords.
var known = strings.Fields(`
	abs avg coalesce count length max min nullif replace substr sum trim
	acos asin atan2 ceil cos floor ln power radians sin sqrt
	dense_rank lag lead rank row_number
	instr json_each strftime
	and as cast conflict exists filter in not on or over using values where`)

var (
	quotedText = regexp.MustCompile(`'(?:[^']|'')*'|--.*`)
	unnest     = regexp.MustCompile(`unnest\((\$\d+(?:,\s*\$\d+)*)\)\s+AS (\w+)\(([^)]*)\)`)
	comma      = regexp.MustCompile(`,\s*`)
	// columnList is a table's name with its columns, which looks like a call.
	columnList = regexp.MustCompile(`(?i)\b(INTO|AS)\s+\w+\(|\w+\([\w\s,]*\)\s+AS\s+(MATERIALIZED\s+)?\(`)
	call       = regexp.MustCompile(`(\w+)\(`)
	// foreign is syntax that SQLite lacks, or reads in another way.
	foreign = regexp.MustCompile(`(?i)::\s*\w*|@>|<@|&&|[~^\[]|` +
		`\b(ILIKE|SIMILAR TO|LATERAL|INTERVAL|DISTINCT ON|NOWAIT|AT TIME ZONE)\b|` +
		`\bAS\s+(bigint|int|integer|numeric|decimal|boolean|date|timestamp|timestamptz|json|jsonb)\s*[()]`)
	// definition is a statement about tables rather than rows. It is written for one database, and passes as it is.
	definition = regexp.MustCompile(`^\s*(CREATE|ALTER|DROP|PRAGMA)\b`)

	translations sync.Map
)

func (c *Conn) translate(query string) (string, error) {
	if c.postgres {
		return query, nil
	}
	if translated, ok := translations.Load(query); ok {
		return translated.(string), nil
	}
	translated, err := toSQLite(query)
	if err == nil {
		translations.Store(query, translated)
	}
	return translated, err
}

func toSQLite(query string) (string, error) {
	if definition.MatchString(query) {
		return query, nil
	}
	// Strings and comments are set aside, so that nothing in them is taken for SQL.
	const gap = "\x00"
	quoted := quotedText.FindAllString(query, -1)
	code := quotedText.ReplaceAllString(query, gap)
	for _, rewrite := range rewrites {
		code = rewrite.form.ReplaceAllString(code, rewrite.with)
	}
	code = unnest.ReplaceAllStringFunc(code, zipJSON)
	if form := unknownForm(code); form != "" {
		return "", fmt.Errorf("cannot translate %q for SQLite: use ent or a form that both databases read alike, "+
			"such as CAST(x AS double precision); or write a statement for each, chosen by IsPostgres; "+
			"or teach the form to store/translate.go. The statement: %s", form, query)
	}
	for _, text := range quoted {
		code = strings.Replace(code, gap, text, 1)
	}
	return code, nil
}

// unknownForm returns the first piece of code that is not known to work in SQLite, or "".
func unknownForm(code string) string {
	if form := foreign.FindString(code); form != "" {
		return form
	}
	for _, match := range call.FindAllStringSubmatch(columnList.ReplaceAllString(code, " "), -1) {
		if !slices.Contains(known, strings.ToLower(match[1])) {
			return match[0]
		}
	}
	return ""
}

// zipJSON rewrites "unnest($1, $2) AS t(a, b)" as a walk over JSON lists.
func zipJSON(form string) string {
	parts := unnest.FindStringSubmatch(form)
	lists, columns := comma.Split(parts[1], -1), comma.Split(parts[3], -1)
	if len(lists) != len(columns) {
		return form
	}
	for i, list := range lists {
		value := "value"
		if i > 0 {
			value = list + " ->> key"
		}
		columns[i] = value + " AS " + columns[i]
	}
	return fmt.Sprintf("(SELECT %s FROM json_each(%s)) AS %s", strings.Join(columns, ", "), lists[0], parts[2])
}
