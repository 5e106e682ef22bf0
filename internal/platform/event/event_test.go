package event_test

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/job"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/testkit"
)

// instance is a queue with one kind of event, beside the site's own.
type instance struct {
	*event.Kind[int]
	queue *event.Queue
	site  *testkit.Site
}

func newInstance(site *testkit.Site) instance {
	queue := event.NewQueue(site.DB)
	return instance{event.NewKind[int](queue), queue, site}
}

func (in instance) run(t *testing.T) {
	var running sync.WaitGroup
	jobs := in.queue.Jobs()
	running.Go(func() { job.Run(t.Context(), slog.New(slog.DiscardHandler), append(jobs, job.Poll(in.site.DB, jobs))) })
	t.Cleanup(running.Wait)
}

func (in instance) record(t *testing.T, items ...int) error {
	return in.site.Writer.Tx(t.Context(), func(ctx context.Context, tx *outbox.Tx) error { return in.Record(ctx, tx, items...) })
}

// received gathers what consumers were given.
type received struct {
	mu    sync.Mutex
	items []int
}

func (r *received) add(_ context.Context, items []int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.items = append(r.items, items...)
	return nil
}

func (r *received) sorted() []int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Sorted(slices.Values(r.items))
}

func TestOneInstanceHandlesEachCommittedEvent(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	var got received
	instances := []instance{newInstance(site), newInstance(site)}
	for _, in := range instances {
		in.InBatches(event.Options{Name: "gather", Workers: 2}, got.add)
		in.Inline(func(_ context.Context, _ *outbox.Tx, items []int) error {
			return lo.Validate(items[0] >= 0, "negative")
		})
		in.run(t)
	}
	require.ErrorContains(t, instances[0].record(t, -1), "negative")
	testkit.InParallel(100, 4, func(i int) { assert.NoError(t, instances[i%2].record(t, 2*i, 2*i+1)) })
	site.AwaitEvents()
	assert.Equal(t, lo.Range(200), got.sorted())
}

func TestABadEventOrAStuckConsumerHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	in := newInstance(testkit.Start(t, testkit.OneInstance))
	var got received
	var mended atomic.Bool
	in.InBatches(event.Options{Name: "fussy", MaxDelay: time.Millisecond}, func(ctx context.Context, items []int) error {
		if slices.Contains(items, 2) && !mended.Load() {
			panic("cannot handle 2")
		}
		return got.add(ctx, items)
	})
	in.OneByOne(event.Options{Name: "stuck"}, func(context.Context, event.Occurrence[int]) error {
		<-t.Context().Done()
		return nil
	})
	require.NoError(t, errors.Join(in.record(t, 1, 2, 3), in.record(t, 4)))
	in.run(t)
	testkit.Eventually(t, "the good events", func() bool { return slices.Equal(got.sorted(), []int{1, 3, 4}) })
	mended.Store(true)
	testkit.Eventually(t, "the retry", func() bool { return slices.Equal(got.sorted(), []int{1, 2, 3, 4}) })
}

func TestWorkThatWasGivenUpIsCountedAndCanBeResent(t *testing.T) {
	t.Parallel()
	in := newInstance(testkit.Start(t, testkit.OneInstance))
	ids := make(chan string, 2)
	var calls atomic.Int32
	in.OneByOne(event.Options{Name: "post", GiveUpAfter: time.Nanosecond}, func(_ context.Context, e event.Occurrence[int]) error {
		ids <- e.ID
		return lo.Validate(calls.Add(1) > 1, "the receiver is down")
	})
	require.NoError(t, in.record(t, 1))
	in.run(t)
	const metric = "# HELP tandian_events_given_up Rows of events that a consumer has given up.\n" +
		"# TYPE tandian_events_given_up gauge\ntandian_events_given_up{consumer=\"post\"} 1\n"
	testkit.Eventually(t, "giving up", func() bool {
		return testutil.CollectAndCompare(in.queue, strings.NewReader(metric), "tandian_events_given_up") == nil
	})
	resent, err := in.queue.Resend(t.Context(), "post")
	require.NoError(t, err)
	assert.Equal(t, 1, resent)
	in.site.AwaitEvents()
	assert.Equal(t, <-ids, <-ids)
}

func TestAClaimThatACrashLeftIsTakenOverAndOldFailuresArePruned(t *testing.T) {
	t.Parallel()
	in := newInstance(testkit.Start(t, testkit.OneInstance))
	var got received
	in.InBatches(event.Options{Name: "gather"}, got.add)
	in.site.Exec(`INSERT INTO events (consumer, payload, occurred_at, due_at, attempts)
		VALUES ('gather', '[7]', 1, $1, 1), ('gather', '[8]', 1, NULL, 20)`, time.Now().Add(300*time.Millisecond).UnixMicro())
	in.run(t)
	in.site.AwaitEvents()
	assert.Equal(t, []int{7}, got.sorted())
}
