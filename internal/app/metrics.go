package app

import (
	"context"
	"math"
	"net/http"
	"net/http/pprof"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/kv"
)

// metricsHandler adds what is read at each scrape to the counters of the API and the cache.
func (a *App) metricsHandler() http.Handler {
	gauge := func(name, help string, read func() float64) prometheus.Collector {
		return prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
	}
	a.metrics.MustRegister(
		a.Events,
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		collectors.NewDBStatsCollector(a.DB.Pool(), "tandian"),
		gauge("tandian_outbox_lag_seconds", "Age of the oldest outbox entry; NaN while SQL is down.", a.outboxLag),
		gauge("tandian_sale_backlog", "Admitted buyers in the Streams who have no order yet.", func() float64 {
			return float64(a.Sales.Backlog())
		}),
		prometheus.NewCounterFunc(
			prometheus.CounterOpts{Name: "tandian_sql_deadlocks_total", Help: "Times that a transaction lost a deadlock."},
			func() float64 { return float64(a.DB.Deadlocks()) }),
		prometheus.NewCounterFunc(
			prometheus.CounterOpts{Name: "tandian_redis_resets_total", Help: "Times that Redis was found restarted, failed over or flushed."},
			func() float64 { return float64(a.Redis.Resets()) }),
		prometheus.NewCounterFunc(
			prometheus.CounterOpts{Name: "tandian_refund_failures_total", Help: "Refunds that the provider refused or failed, on the whole site."},
			func() float64 { ever, _ := a.refundFailures(); return ever }),
		gauge("tandian_refunds_failing", "Payments that are still owed after a refund failed.", func() float64 {
			_, owed := a.refundFailures()
			return owed
		}),
		gauge("tandian_redis_connections_in_use", "Connections taken from the Redis pool.", func() float64 {
			pool := kv.Direct(a.Redis).PoolStats()
			return float64(pool.TotalConns) - float64(pool.IdleConns)
		}),
		gauge("tandian_redis_up", "1 while reads use Redis.", func() float64 {
			if a.Redis.IsCurrent() {
				return 1
			}
			return 0
		}),
	)
	routes := http.NewServeMux()
	routes.Handle("GET /metrics", promhttp.HandlerFor(a.metrics, promhttp.HandlerOpts{}))
	routes.HandleFunc("GET /debug/pprof/", pprof.Index)
	routes.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	return routes
}

func (a *App) outboxLag() float64 {
	ctx, cancel := context.WithTimeout(job.Background(context.Background()), time.Second)
	defer cancel()
	lag, err := a.Writer.Lag(ctx)
	if err != nil {
		return math.NaN()
	}
	return lag.Seconds()
}

func (a *App) refundFailures() (ever, owed float64) {
	ctx, cancel := context.WithTimeout(job.Background(context.Background()), time.Second)
	defer cancel()
	failed, failing, err := a.Payments.Failures(ctx)
	if err != nil {
		return math.NaN(), math.NaN()
	}
	return float64(failed), float64(failing)
}
