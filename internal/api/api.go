// Package api is the HTTP face of the server: GraphQL over HTTP, WebSocket and
// server-sent events, with the app, the console, the playground, images and health checks beside it.
package api

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/cors"
	"github.com/samber/lo"
	"github.com/vektah/gqlparser/v2/ast"
	"golang.org/x/time/rate"

	"github.com/tandian/tandian/graph"
	"github.com/tandian/tandian/graph/execute"
	"github.com/tandian/tandian/graph/generated"
	"github.com/tandian/tandian/internal/account"
	"github.com/tandian/tandian/internal/api/backlog"
	"github.com/tandian/tandian/internal/api/pages"
	"github.com/tandian/tandian/internal/api/playground"
	"github.com/tandian/tandian/internal/api/query"
	"github.com/tandian/tandian/internal/export"
	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/kv"
	"github.com/tandian/tandian/internal/platform/ratelimit"
)

// Options are what the API needs from the rest of the server.
type Options struct {
	Features graph.Features
	Redis    kv.Client
	Limiter  *ratelimit.Limiter
	PingSQL  func(context.Context) error
	Log      *slog.Logger
	Metrics  prometheus.Registerer
	// AwaitWrites returns once every instance would show what this one has committed.
	AwaitWrites func()

	CORSOrigins    []string
	TrustedProxies []net.IPNet
	// KeepAlive is the time between pings, and how long a client may stall.
	KeepAlive time.Duration
	// Playground is what the playground says of this server.
	Playground playground.Server
	// AppIsHome sends / to the app. ImageHosts are those from which its pages may load pictures.
	AppIsHome  bool
	ImageHosts []string
}

// Server is an http.Handler.
type Server struct {
	http.Handler

	options  Options
	accounts *account.Service
	executor *execute.Executor
	planner  *query.Planner
	metrics  metrics
	cors     *cors.Cors
	// requests is serveRequest with compression.
	requests http.HandlerFunc
	running  atomic.Int32
	backlog  *backlog.Backlog
	// costly keeps large operations to half of the cores, and bounds the large answers that are being built.
	costly *fair.Semaphore
	tokens tokenMemory

	proxyWarning rate.Sometimes

	uploads *fair.Semaphore
	// spooled counts the bytes of uploads in temporary files.
	spooled atomic.Int64

	// open ends when the server drains.
	open    context.Context
	drain   context.CancelFunc
	sockets sync.WaitGroup
}

// New returns the handler of every public route.
func New(options Options) *Server {
	s := &Server{options: options, accounts: options.Features.Accounts, metrics: newMetrics(options.Metrics)}
	s.executor = generated.NewExecutor(generated.Config{Resolvers: graph.NewResolver(options.Features), Schema: Schema()})
	s.costly = fair.New(max(1, runtime.GOMAXPROCS(0)/2), 1)
	s.uploads = fair.PerCaller(uploadsAtOnce)
	s.tokens = newTokenMemory()
	s.proxyWarning.Interval = time.Hour
	s.planner = query.NewPlanner()
	s.backlog = backlog.New(options.KeepAlive)
	s.open, s.drain = context.WithCancel(context.Background())

	compress := lo.Must(gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed), gzhttp.ContentTypes([]string{plainJSON, graphQLJSON})))
	s.requests = compress(http.HandlerFunc(s.serveRequest))

	routes := http.NewServeMux()
	routes.HandleFunc("/graphql", s.serveGraphQL)
	routes.HandleFunc("GET /healthz", serveHealth)
	routes.HandleFunc("GET /readyz", s.serveReadiness)
	routes.Handle("GET "+media.PathPrefix, options.Features.Media)
	routes.Handle("GET "+export.PathPrefix, options.Features.Exports)
	options.Features.Payments.Routes(routes)
	routes.Handle("GET /ledger.csv", gzhttp.GzipHandler(http.HandlerFunc(s.serveLedger)))
	pages.Routes(routes, pages.Options{SiteName: options.Features.Launch.SiteName, ImageHosts: options.ImageHosts, Preview: s.preview})
	if options.AppIsHome {
		routes.Handle("GET /{$}", http.RedirectHandler("/app/", http.StatusFound))
	}
	routes.Handle("/", playground.Handler(options.Playground))
	s.Handler = routes
	if len(options.CORSOrigins) > 0 { // to the library, none means all
		s.cors = cors.New(cors.Options{
			AllowedOrigins: options.CORSOrigins, AllowedHeaders: []string{"*"}, ExposedHeaders: []string{"Retry-After"}, MaxAge: 7200,
		})
		s.Handler = s.cors.Handler(routes)
	}
	return s
}

// Schema is the schema as it is served.
func Schema() *ast.Schema { return query.Schema() }

// Drain fails /readyz and ends subscriptions in a way that makes clients resume.
func (s *Server) Drain() { s.drain() }

// Wait returns once every WebSocket has closed; http.Server does not track them.
func (s *Server) Wait() { s.sockets.Wait() }

func (s *Server) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		s.serveWebSocket(w, r)
	} else {
		s.requests(w, r)
	}
}
