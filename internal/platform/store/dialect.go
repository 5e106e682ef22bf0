package store

import (
	"encoding/json"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"github.com/lib/pq"
)

// encode makes each list one parameter, so that a statement has one text and one plan whatever the list's length:
// an array on PostgreSQL, JSON on SQLite.
func (c *Conn) encode(args []any) []any {
	encoded := make([]any, len(args))
	for i, arg := range args {
		switch list := arg.(type) {
		case []int64:
			encoded[i] = encodeList(list, c.postgres)
		case []string:
			encoded[i] = encodeList(list, c.postgres)
		case []float64:
			encoded[i] = encodeList(list, c.postgres)
		default:
			encoded[i] = arg
		}
	}
	return encoded
}

func encodeList[T int64 | float64 | string](list []T, postgres bool) any {
	if list == nil {
		list = []T{}
	}
	if postgres {
		return pq.Array(list)
	}
	text, _ := json.Marshal(list) // Finite numbers and strings always marshal.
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

// SkipLocked is Locked without waiting: it leaves out the rows that another transaction has locked.
func SkipLocked(s *entsql.Selector) {
	if s.Dialect() == dialect.Postgres {
		s.For(entsql.LockNoKeyUpdate, entsql.WithLockAction(entsql.SkipLocked))
	}
}
