package main

import (
	"context"
	"errors"
	"fmt"
	"image"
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

	watched, err := loadHistories(ctx, t, o.scale)
	if err != nil {
		return fmt.Errorf("giving the neighbours their histories: %w", err)
	}
	photo, err := upload(image.NewGray(image.Rect(0, 0, 2000, 1500)), 1, "")
	if err != nil {
		return err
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
		for i := range neighbourCount * (1 + n.extra) {
			neighbours.Go(func() { n.repeat(noise, t.process.URL, i%neighbourCount) })
		}
	}
	var returns, uploads, pages tally
	neighbours.Go(func() { takeAndCancel(noise, t, watched, &returns) })
	neighbours.Go(func() { askHonestly(noise, t, photo, &uploads) })
	neighbours.Go(func() { askHonestly(noise, t, document(largestPage), &pages) })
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
	fmt.Printf("\nHonest uploads: %s. Honest large queries: %s.\n", &uploads, &pages)
	fmt.Println("\n| The neighbours sent | And got |\n|---|---|")
	for _, n := range nuisances {
		fmt.Printf("| %s | %s |\n", n.name, n.outcomes.String())
	}
	fmt.Printf("| Taking and cancelling the last voucher of a watched sale | %s |\n", &returns)
	return nil
}
