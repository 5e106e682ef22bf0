package store

import (
	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
)

// SkipLocked is an ent predicate that locks the selected rows without waiting:
// it leaves out those that another transaction has locked.
func SkipLocked(s *entsql.Selector) {
	if s.Dialect() == dialect.Postgres {
		s.For(entsql.LockNoKeyUpdate, entsql.WithLockAction(entsql.SkipLocked))
	}
}
