package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"sync"
	"time"
)

// measureNoise holds a flash sale twice, with the default rate limits: in quiet, and then among noisy neighbours.
func measureNoise(ctx context.Context, o options, t *tandian) error {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	shops, length := int(200_000*min(o.scale, 1)), 6*o.duration
	log.Printf("noisy neighbours, on %d shops", shops)
	if err := t.growCity(ctx, t.data.shops, shops); err != nil {
		return err
	}
	// --dev returns login codes, and the trusted proxy lets one machine speak for many addresses.
	if err := t.serve("--dev", "--trusted-proxies=127.0.0.1"); err != nil {
		return err
	}
	nuisances, err := deviseNuisances(ctx, t, o.scale)
	if err != nil {
		return fmt.Errorf("devising the neighbours' requests: %w", err)
	}

	sales := &steadySales{tandian: t}
	if _, err := sales.hold(ctx, length/10); err != nil {
		return fmt.Errorf("warming up: %w", err)
	}
	quiet, err := sales.hold(ctx, length)
	if err != nil {
		return fmt.Errorf("the quiet sale: %w", err)
	}
	if quiet.outcomes.counts["UNPAID"] == 0 {
		return fmt.Errorf("nobody could buy in the quiet sale: %s", &quiet.outcomes)
	}

	noise, hush := context.WithCancel(ctx)
	var neighbours sync.WaitGroup
	for _, n := range nuisances {
		for neighbour := range neighbourCount {
			neighbours.Go(func() { n.repeat(noise, t.process.URL, neighbour) })
		}
	}
	profiled := t.profile(ctx, o, "noisy")
	noisy, err := sales.hold(ctx, length)
	hush()
	neighbours.Wait()
	profiled()
	if err := errors.Join(err, ctx.Err()); err != nil {
		return fmt.Errorf("the noisy sale: %w", err)
	}

	fmt.Println("\n| Sale | Buyers | UNAVAILABLE | PENDING | Other failures | p50 ms | p99 ms | Peak memory |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	quiet.print("Quiet")
	noisy.print("Noisy")
	fmt.Printf("\nThe noisy p99 is %.1f times the quiet one.\n", percentile(noisy.latencies, 99)/percentile(quiet.latencies, 99))
	fmt.Println("\n| The neighbours sent | And got |\n|---|---|")
	for _, n := range nuisances {
		fmt.Printf("| %s | %s |\n", n.name, n.outcomes.String())
	}
	return nil
}
