package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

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

// allCPU is what a request takes of the server and both stores, in µs.
func (r *row) allCPU() float64 { return r.median(3) + r.median(4) + r.median(5) }

func (t *table) print() {
	fmt.Println("\n| Work | Server | Requests/s | p50 ms | p99 ms | Server µs | Redis µs | SQL µs | Against the best peer | In all CPU |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|--:|")
	for _, r := range t.rows {
		byRate, byCPU := t.againstPeers(r)
		fmt.Printf("| %s | %s | %.0f | %.1f | %.1f | %.0f | %.0f | %.0f | %s | %s |\n",
			r.work, r.server, r.median(0), r.median(1), r.median(2), r.median(3), r.median(4), r.median(5), byRate, byCPU)
	}
}

// againstPeers compares one of our rows with the fastest peer, and with the one that takes the least CPU. Rates
// understate a difference, since the load generator takes its share of the same cores.
func (t *table) againstPeers(ours *row) (byRate, byCPU string) {
	peers := lo.Filter(t.rows, func(r *row, _ int) bool { return r.work == ours.work && r != ours })
	if ours.server != ourName || len(peers) == 0 {
		return "", ""
	}
	bestRate := slices.Max(slice.Map(peers, func(r *row) float64 { return r.median(0) }))
	leastCPU := slices.Min(slice.Map(peers, (*row).allCPU))
	return fmt.Sprintf("**%.1f×**", ours.median(0)/bestRate), fmt.Sprintf("%.1f×", leastCPU/ours.allCPU())
}
