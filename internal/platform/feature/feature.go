// Package feature is what every feature is built on, and what it says of itself to the rest of the server.
package feature

import (
	"context"
	"log/slog"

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
	// Shops has an entry for each that names a shop.
	Shops []ShopColumn
}
