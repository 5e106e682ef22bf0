// Package feature is what every feature is built on, and what it says of itself to the rest of the server.
package feature

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/cache"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/live"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/store"
)

// eraseBatch bounds the rows that one transaction deletes.
const eraseBatch = 1000

// Platform is the stores and the plumbing on them.
type Platform struct {
	DB      *store.DB
	Writer  *outbox.Writer
	Redis   kv.Client
	Caches  *cache.Group
	Events  *event.Queue
	Hub     *live.Hub
	Limiter *ratelimit.Limiter
	Site    site.Site
	Log     *slog.Logger
}

// Hooks are what the server does for a feature. Any may be left out. Features are served in the order in which they
// were built.
type Hooks struct {
	// Start runs before the server answers, and Stop after the last answer.
	Start, Stop func(context.Context) error
	Jobs        []job.Job
	// Audit is the feature's part of `tandian check`.
	Audit func(context.Context, *audit.Report) error
	// People has an entry for each of the feature's columns that names a user.
	People []PersonColumn
}

// PersonColumn says what becomes of a column's rows when their user deletes the account.
type PersonColumn struct {
	// Name is TABLE.COLUMN.
	Name string
	// Close runs in the transaction that deletes the account, with the user's row locked. It may refuse.
	Close func(ctx context.Context, tx *outbox.Tx, userID int64) error
	// Erase runs later, until it reports no more. Each call does a bounded part, and is safe to repeat.
	Erase func(ctx context.Context, userID int64) (more bool, err error)
	// Kept is the reason for a column that needs neither.
	Kept string
}

// Deleted is a column whose rows are simply deleted with their user.
func Deleted(db *store.DB, name string) PersonColumn {
	table, column, _ := strings.Cut(name, ".")
	return PersonColumn{Name: name, Erase: func(ctx context.Context, userID int64) (bool, error) {
		deleted, err := db.Write(ctx, fmt.Sprintf(`DELETE FROM %[1]s WHERE id IN (SELECT id FROM %[1]s WHERE %s = $1 LIMIT $2)`, table, column),
			userID, eraseBatch)
		return deleted == eraseBatch, err
	}}
}
