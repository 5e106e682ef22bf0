package testkit

import (
	"context"

	"github.com/tandian/tandian/graph"
	"github.com/tandian/tandian/internal/app"
	"github.com/tandian/tandian/internal/platform/audit"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/site"
	"github.com/tandian/tandian/internal/platform/store"
)

// Instance is one server of a site. It names no feature's type, because Go compiles every generic type that a
// package can reach again for that package, which would take seconds for each package of tests.
type Instance struct {
	URL, MetricsURL string
	Site            site.Site
	IDs             *ident.Codec
	DB              *store.DB
	Redis           kv.Client
	Writer          *outbox.Writer

	server interface {
		Audit(context.Context, *audit.Report) error
		Close() error
	}
}

func instanceOf(s *app.Server) *Instance {
	return &Instance{URL: s.URL, MetricsURL: s.MetricsURL, Site: s.Site, IDs: s.IDs, DB: s.DB, Redis: s.Redis, Writer: s.Writer, server: s}
}

// FeaturesOf returns the first instance's features, for the few things that the API cannot do.
func FeaturesOf(s *Site) graph.Features { return s.server.(*app.Server).Features }

// PersonColumnsOf returns what the features do when an account is deleted.
func PersonColumnsOf(s *Site) []feature.PersonColumn { return s.server.(*app.Server).PersonColumns() }

// ShopColumnsOf returns what the features do when a shop is merged.
func ShopColumnsOf(s *Site) []feature.ShopColumn { return s.server.(*app.Server).ShopColumns() }
