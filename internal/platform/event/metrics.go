package event

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/store"
)

var (
	waitingMetric = consumerMetric("tandian_events_waiting", "Rows of events that a consumer has yet to handle.")
	givenUpMetric = consumerMetric("tandian_events_given_up", "Rows of events that a consumer has given up.")
	lagMetric     = consumerMetric("tandian_events_lag_seconds", "Age of a consumer's oldest waiting event.")
)

func consumerMetric(name, help string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, []string{"consumer"}, nil)
}

type backlog struct {
	Consumer               string
	Total, Waiting, Oldest int64
}

// Describe makes the Queue a prometheus.Collector.
func (q *Queue) Describe(out chan<- *prometheus.Desc) {
	out <- waitingMetric
	out <- givenUpMetric
	out <- lagMetric
}

// Collect reads each consumer's backlog. While SQL is down the series are absent.
func (q *Queue) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(job.Background(context.Background()), time.Second)
	defer cancel()
	now := time.Now().UnixMicro()
	rows, err := store.Select[backlog](ctx, q.db, `
		SELECT consumer, count(*) AS total, count(due_at) AS waiting,
			min(CASE WHEN due_at IS NULL THEN $1 ELSE occurred_at END) AS oldest
		FROM events WHERE occurred_at <= $1 GROUP BY consumer`, now)
	if err != nil {
		return
	}
	backlogs := lo.KeyBy(rows, func(b backlog) string { return b.Consumer })
	for name := range q.consumers {
		b := lo.ValueOr(backlogs, name, backlog{Oldest: now})
		out <- prometheus.MustNewConstMetric(waitingMetric, prometheus.GaugeValue, float64(b.Waiting), name)
		out <- prometheus.MustNewConstMetric(givenUpMetric, prometheus.GaugeValue, float64(b.Total-b.Waiting), name)
		out <- prometheus.MustNewConstMetric(lagMetric, prometheus.GaugeValue, float64(now-b.Oldest)/1e6, name)
	}
}
