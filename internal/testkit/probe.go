package testkit

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/job"
)

// patience bounds every wait. It is long because test machines are busy.
const patience = 30 * time.Second

// Statement is one call to SQL.
type Statement struct {
	Text string
	Args []any
}

// Cost is what requests asked of the stores. Periodic jobs are left out.
type Cost struct {
	SQL   []Statement
	Redis int
}

// Matching counts the statements that contain a fragment.
func (c Cost) Matching(fragment string) (count int) {
	for _, statement := range c.SQL {
		if strings.Contains(statement.Text, fragment) {
			count++
		}
	}
	return count
}

// probe watches a site's calls to its stores.
type probe struct {
	mu       sync.Mutex
	cost     *Cost
	withJobs bool
	pause    *Pause
}

func (p *probe) sawRedis(ctx context.Context) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.cost != nil && (p.withJobs || !job.IsBackground(ctx)) {
		p.cost.Redis++
	}
}

func (p *probe) sawSQL(ctx context.Context, text string, args []any) {
	p.mu.Lock()
	if p.cost != nil && (p.withJobs || !job.IsBackground(ctx)) {
		p.cost.SQL = append(p.cost.SQL, Statement{text, args})
	}
	pause := p.pause
	if pause == nil || !slices.ContainsFunc(pause.fragments, func(f string) bool { return strings.Contains(text, f) }) {
		p.mu.Unlock()
		return
	}
	p.pause = nil
	p.mu.Unlock()
	close(pause.reached)
	<-pause.released
}

// Measure returns what work cost.
func (p *probe) Measure(work func()) Cost { return p.measure(false, work) }

// MeasureWithJobs also counts what the periodic jobs did meanwhile.
func (p *probe) MeasureWithJobs(work func()) Cost { return p.measure(true, work) }

func (p *probe) measure(withJobs bool, work func()) Cost {
	p.mu.Lock()
	p.cost, p.withJobs = &Cost{}, withJobs
	p.mu.Unlock()
	work()
	p.mu.Lock()
	defer p.mu.Unlock()
	cost := *p.cost
	p.cost = nil
	return cost
}

// Pause holds the server just after one statement, to force a race.
type Pause struct {
	// Release lets the server go on.
	Release func()

	fragments         []string
	reached, released chan struct{}
}

// Hold starts work and returns once the server has run a statement that contains
// fragment, or its spelling in the other dialect. Release then waits for work to end.
func (s *Site) Hold(fragment string, work func(), alternatives ...string) *Pause {
	s.t.Helper()
	pause := &Pause{fragments: append(alternatives, fragment), reached: make(chan struct{}), released: make(chan struct{})}
	var working sync.WaitGroup
	pause.Release = sync.OnceFunc(func() { close(pause.released); working.Wait() })
	s.t.Cleanup(pause.Release)
	s.mu.Lock()
	s.pause = pause
	s.mu.Unlock()
	working.Go(work)
	select {
	case <-pause.reached:
	case <-time.After(patience):
		require.FailNow(s.t, "no statement contained "+fragment)
	}
	return pause
}

// Eventually waits until condition holds.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * patience); !condition(); time.Sleep(20 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "gave up waiting: %s", what)
	}
}

// AtOnce runs work(0) to work(count-1) from one starting line.
func AtOnce(count int, work func(i int)) {
	var done sync.WaitGroup
	start := make(chan struct{})
	for i := range count {
		done.Go(func() { <-start; work(i) })
	}
	close(start)
	done.Wait()
}

// InParallel is AtOnce with a bound on how many run together.
func InParallel(count, together int, work func(i int)) {
	AtOnce(together, func(worker int) {
		for i := worker; i < count; i += together {
			work(i)
		}
	})
}
