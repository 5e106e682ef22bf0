package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tandian/tandian/internal/platform/slice"
)

// figures are one run's: requests a second; p50 and p99 in ms; and the CPU of
// the server, Redis and SQL, in µs a request.
type figures [6]float64

type row struct {
	work, server string
	runs         []figures
}

type table struct{ rows []*row }

// measure repeats passes for a duration, as one run.
func (t *table) measure(ctx context.Context, work string, on server, duration time.Duration, next func() (pass, error)) error {
	var run timing
	before := on.cpu()
	for began := time.Now(); time.Since(began) < duration; {
		p, err := next()
		if err != nil {
			return err
		}
		timed, err := drive(ctx, on, p, duration-run.elapsed)
		if err != nil {
			return err
		}
		run.add(timed)
	}
	after, requests := on.cpu(), float64(len(run.latencies))
	result := figures{requests / run.elapsed.Seconds(), percentile(run.latencies, 50), percentile(run.latencies, 99)}
	for i := range after {
		result[3+i] = float64((after[i] - before[i]).Microseconds()) / requests
	}

	at := slices.IndexFunc(t.rows, func(r *row) bool { return r.work == work && r.server == on.name })
	if at < 0 {
		at, t.rows = len(t.rows), append(t.rows, &row{work: work, server: on.name})
	}
	t.rows[at].runs = append(t.rows[at].runs, result)
	return nil
}

// percentile is by nearest rank, in milliseconds.
func percentile(times []time.Duration, percent int) float64 {
	slices.Sort(times)
	return times[(len(times)*percent+99)/100-1].Seconds() * 1000
}

func (r *row) median(column int) float64 {
	values := slice.Map(r.runs, func(f figures) float64 { return f[column] })
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

func (t *table) print() {
	fmt.Println("\n| Work | Server | Requests/s | p50 ms | p99 ms | Server µs | Redis µs | SQL µs | Against the best peer |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, r := range t.rows {
		best, ratio := 0.0, ""
		for _, other := range t.rows {
			if other.work == r.work && other != r {
				best = max(best, other.median(0))
			}
		}
		if r.server == ourName && best > 0 {
			ratio = fmt.Sprintf("**%.1f×**", r.median(0)/best)
		}
		fmt.Printf("| %s | %s | %.0f | %.1f | %.1f | %.0f | %.0f | %.0f | %s |\n",
			r.work, r.server, r.median(0), r.median(1), r.median(2), r.median(3), r.median(4), r.median(5), ratio)
	}
}
