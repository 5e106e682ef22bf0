package store

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"github.com/lib/pq"
)

// A list travels as one parameter, so a statement has one text and one plan
// whatever the list's length: an array on PostgreSQL, JSON on SQLite.
var (
	anyOf  = regexp.MustCompile(`= ANY\((\$\d+)\)`)
	unnest = regexp.MustCompile(`unnest\(([^)]*)\) AS (\w+)\(([^)]*)\)`)
	cast   = regexp.MustCompile(`::\w+(\[\])?`)
	// SQLite's writers run one at a time, and need no row locks.
	words = strings.NewReplacer(" FOR NO KEY UPDATE", "", " FOR UPDATE", "", " FOR SHARE", "", " SKIP LOCKED", "",
		"GREATEST(", "MAX(", "strpos(", "instr(",
		"now()", "strftime('%Y-%m-%d %H:%M:%f', 'now')")

	translations sync.Map
)

func (c *Conn) translate(query string) string {
	if c.postgres {
		return query
	}
	if known, ok := translations.Load(query); ok {
		return known.(string)
	}
	translated := words.Replace(cast.ReplaceAllString(query, ""))
	translated = anyOf.ReplaceAllString(translated, "IN (SELECT value FROM json_each($1))")
	translated = unnest.ReplaceAllStringFunc(translated, zipJSON)
	translations.Store(query, translated)
	return translated
}

// zipJSON rewrites "unnest($1, $2) AS t(a, b)" as a walk over JSON lists.
func zipJSON(call string) string {
	parts := unnest.FindStringSubmatch(call)
	lists, columns := strings.Split(parts[1], ", "), strings.Split(parts[3], ", ")
	for i, list := range lists {
		value := "value"
		if i > 0 {
			value = list + " ->> key"
		}
		columns[i] = value + " AS " + columns[i]
	}
	return fmt.Sprintf("(SELECT %s FROM json_each(%s)) AS %s", strings.Join(columns, ", "), lists[0], parts[2])
}

func (c *Conn) encode(args []any) []any {
	encoded := make([]any, len(args))
	for i, arg := range args {
		switch list := arg.(type) {
		case []int64:
			encoded[i] = encodeList(list, c.postgres)
		case []string:
			encoded[i] = encodeList(list, c.postgres)
		default:
			encoded[i] = arg
		}
	}
	return encoded
}

func encodeList[T int64 | string](list []T, postgres bool) any {
	if list == nil {
		list = []T{}
	}
	if postgres {
		return pq.Array(list)
	}
	text, _ := json.Marshal(list) // numbers and strings always marshal
	return string(text)
}

// In is ent's IN predicate for a list of any length.
func In[T int64 | string](column string, list []T) func(*entsql.Selector) {
	return func(s *entsql.Selector) {
		postgres := s.Dialect() == dialect.Postgres
		opening, closing := " IN (SELECT value FROM json_each(", "))"
		if postgres {
			opening, closing = " = ANY(", ")"
		}
		s.Where(entsql.P(func(b *entsql.Builder) {
			b.WriteString(s.C(column) + opening).Arg(encodeList(list, postgres)).WriteString(closing)
		}))
	}
}

// Locked is an ent predicate that locks the selected rows, in ID order. It
// leaves other transactions free to insert rows that refer to them.
func Locked(s *entsql.Selector) {
	s.OrderBy(s.C("id"))
	if s.Dialect() == dialect.Postgres {
		s.For(entsql.LockNoKeyUpdate)
	}
}
