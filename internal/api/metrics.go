package api

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// metrics take their labels from the schema and the error codes, never from a client.
type metrics struct {
	operations    *prometheus.CounterVec
	seconds       *prometheus.HistogramVec
	subscriptions prometheus.Gauge
}

const (
	// noField labels a request that was refused before any field ran.
	noField   = "none"
	succeeded = "OK"
)

func newMetrics(registry prometheus.Registerer) metrics {
	factory := promauto.With(registry)
	return metrics{
		operations: factory.NewCounterVec(prometheus.CounterOpts{
			Name: "tandian_operations_total", Help: "Root fields run, by outcome: OK or an error code.",
		}, []string{"field", "outcome"}),
		seconds: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tandian_operation_seconds", Help: "Time to resolve a root field.", Buckets: prometheus.ExponentialBuckets(0.0005, 4, 8),
		}, []string{"field"}),
		subscriptions: factory.NewGauge(prometheus.GaugeOpts{Name: "tandian_subscriptions", Help: "Open subscriptions."}),
	}
}

func (m *metrics) observe(field, outcome string, took time.Duration) {
	m.operations.WithLabelValues(field, outcome).Inc()
	m.seconds.WithLabelValues(field).Observe(took.Seconds())
}
