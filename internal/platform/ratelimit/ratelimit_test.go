package ratelimit_test

import (
	"log/slog"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/testkit"
)

var (
	small = ratelimit.Declare(ratelimit.Rule{Name: "test-small", What: "tries", Count: 7, Per: 24 * time.Hour})
	large = ratelimit.Declare(ratelimit.Rule{Name: "test-large", What: "tries", Count: 1000, Per: 240 * time.Hour})
)

func instances(site *testkit.Site, count int) (limiters []*ratelimit.Limiter) {
	for range count {
		limiters = append(limiters, ratelimit.New(site.Redis, slog.New(slog.DiscardHandler), true, nil))
	}
	return limiters
}

func TestInstancesShareASmallAllowanceExactlyAndALargeOneToWithinATenthEach(t *testing.T) {
	t.Parallel()
	limiters := instances(testkit.Start(t), 3)
	passes := func(rule *ratelimit.Rule, tries int) int {
		var passed atomic.Int32
		testkit.InParallel(tries, 4, func(i int) {
			if limiters[i%3].Take(t.Context(), rule, "ann", 1) == nil {
				passed.Add(1)
			}
		})
		return int(passed.Load())
	}
	assert.Equal(t, 7, passes(small, 30))
	passed := passes(large, 4000)
	assert.GreaterOrEqual(t, passed, 1000)
	assert.LessOrEqual(t, passed, 1300)
}

func TestAnOrdinaryEventWaitsForNoRoundTrip(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	limiter := instances(site, 1)[0]
	assert.Zero(t, site.Measure(func() {
		for i := range 500 {
			require.NoError(t, limiter.Take(t.Context(), large, strconv.Itoa(i%50), 5))
		}
	}).Redis)
	testkit.Eventually(t, "the reports", func() bool { return len(site.Keys("rate:test-large:*")) == 50 })
}

func TestAReservationIsWholeAndCanBeGivenBack(t *testing.T) {
	t.Parallel()
	limiters := instances(testkit.Start(t), 2)
	here, there, ctx := limiters[0], limiters[1], t.Context()
	giveBack, err := here.Reserve(ctx, small.For("ann", 7))
	require.NoError(t, err)
	_, err = there.Reserve(ctx, small.For("bob", 7), small.For("ann", 1))
	require.ErrorContains(t, err, "too many tries")
	giveBack()
	_, err = there.Reserve(ctx, small.For("bob", 7), small.For("ann", 7))
	require.NoError(t, err)

	require.NoError(t, here.Take(ctx, large, "ann", 5000), "more than the allowance takes all of it")
	assert.Error(t, here.Take(ctx, large, "ann", 1))
}

func TestABadSettingNamesItsRemedy(t *testing.T) {
	t.Parallel()
	overrides, err := ratelimit.ParseOverrides([]string{"test-small=1/1s", "Test-Small = 500/h", "test-large=off"})
	require.NoError(t, err)
	assert.Equal(t, ratelimit.Rule{Name: "test-small", What: "tries", Count: 500, Per: time.Hour}, overrides["test-small"])
	assert.Zero(t, overrides["test-large"].Count)

	_, err = ratelimit.ParseOverrides([]string{"logins=5/1m"})
	assert.ErrorContains(t, err, "codes-from, codes-to")
	for _, allowance := range []string{"", "5", "0/1m", "-5/1m", "5/0s", "5/week", "many/1m"} {
		_, err = ratelimit.ParseOverrides([]string{"requests=" + allowance})
		assert.ErrorContains(t, err, "requests=100/1h", allowance)
	}
}

func BenchmarkTakeFromALargeAllowance(b *testing.B) {
	overrides, err := ratelimit.ParseOverrides([]string{"test-large=1200/1s"})
	require.NoError(b, err)
	limiter := ratelimit.New(testkit.Start(b).Redis, slog.New(slog.DiscardHandler), true, overrides)
	for i := 0; b.Loop(); i++ {
		_ = limiter.Take(b.Context(), large, strconv.Itoa(i%20_000), 1)
	}
}
