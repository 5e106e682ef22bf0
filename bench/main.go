// Command bench starts Tandian on a PostgreSQL and a Redis of its own, loads a
// data set and measures it, beside any hmdp servers it is given.
// docs/performance.md has the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"syscall"
	"time"

	"github.com/samber/lo"
)

type options struct {
	scale    float64
	duration time.Duration
	rounds   int
	limiter  bool
	only     *regexp.Regexp
	profiles string
	peers    []string
}

func main() {
	o := options{only: regexp.MustCompile("")}
	flag.Float64Var(&o.scale, "scale", 1, "size of the data: 1 is 10,000 users, 10,000 shops and 100,000 blogs")
	flag.DurationVar(&o.duration, "time", 5*time.Second, "least length of each run")
	flag.IntVar(&o.rounds, "rounds", 3, "runs of each kind of work on each server")
	flag.BoolVar(&o.limiter, "limiter", true, "count every request, against allowances too large to reach")
	flag.Func("only", "a regular expression for the kinds of work to run", func(text string) (err error) {
		o.only, err = regexp.Compile("(?i)" + text)
		return err
	})
	flag.StringVar(&o.profiles, "profiles", "", "a folder for a CPU profile of Tandian under each kind of work")
	flag.Func("hmdp", `"NAME URL MYSQL_DSN REDIS_URL" of an hmdp server on loopback whose tables are empty; repeatable`, func(peer string) error {
		o.peers = append(o.peers, peer)
		return nil
	})
	flag.Parse()

	log.SetFlags(log.Ltime)
	if address := os.Getenv(floorVariable); address != "" {
		log.Fatal(serveFloor(address))
	}
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) error {
	if o.scale < 0.01 || o.scale > 100 || o.rounds < 1 {
		return errors.New("-scale must be from 0.01 to 100, and -rounds at least 1")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()

	data := generate(o.scale)
	if len(o.works()) > 0 || o.only.MatchString("search") || o.only.MatchString("subscribers") {
		if err := onNewSite(ctx, o, data, measureSpeed); err != nil {
			return err
		}
	}
	if o.only.MatchString("discovery") {
		varied := *data
		varied.varied = true
		if err := onNewSite(ctx, o, &varied, measureDiscovery); err != nil {
			return err
		}
	}
	if o.only.MatchString("order desk") {
		if err := onNewSite(ctx, o, data, measureOrders); err != nil {
			return err
		}
	}
	if o.only.MatchString("noisy neighbours") {
		return onNewSite(ctx, o, data, measureNoise)
	}
	return nil
}

// works returns the rows of the comparison that -only has chosen.
func (o options) works() []work {
	return lo.Filter(works, func(w work, _ int) bool { return o.only.MatchString(w.name) })
}

// onNewSite runs a measurement on a server and stores of its own.
func onNewSite(ctx context.Context, o options, data *dataset, measure func(context.Context, options, *tandian) error) (err error) {
	log.Printf("loading %d users, %d shops, %d blogs, %d follows, %d likes and %d blocks",
		data.users, data.shops, len(data.authors), total(data.follows), total(data.likes), total(data.blocks))
	ours := &tandian{data: data}
	defer func() { err = errors.Join(err, ours.close()) }()
	if err := ours.start(ctx, o.limiter); err != nil {
		return err
	}
	return measure(ctx, o, ours)
}

func measureSpeed(ctx context.Context, o options, ours *tandian) error {
	targets := []target{ours}
	for _, text := range o.peers {
		peer, err := openHmdp(ctx, text, ours.data)
		if err != nil {
			return fmt.Errorf("-hmdp: %w", err)
		}
		targets = append(targets, peer)
	}
	if err := compare(ctx, o, ours, targets); err != nil {
		return err
	}
	// These two add to the data, so they come last.
	if o.only.MatchString("search") {
		if err := measureSearch(ctx, o, ours); err != nil {
			return err
		}
	}
	if o.only.MatchString("subscribers") {
		return measureSubscribers(ctx, o, ours)
	}
	return nil
}

// compare interleaves the runs, so that a slow minute of the machine falls on all.
func compare(ctx context.Context, o options, ours *tandian, targets []target) error {
	chosen := o.works()
	if len(chosen) == 0 {
		return nil
	}
	bare, err := startFloor(ctx)
	if err != nil {
		return err
	}
	defer bare.stop()

	results := &table{}
	for round := range o.rounds {
		log.Printf("round %d of %d", round+1, o.rounds)
		if err := results.measure(ctx, "Floor", bare.server, o.duration, bare.pass); err != nil {
			return err
		}
		for _, w := range chosen {
			for _, t := range targets {
				if err := w.run(ctx, o, results, t, ours.data); err != nil {
					return fmt.Errorf("%s on %s: %w", w.name, t.server().name, err)
				}
			}
		}
	}
	results.print()
	peak, err := ours.peakMemory()
	fmt.Printf("\nTandian's peak memory: %d MB\n", peak>>20)
	return err
}
