package api_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func limited(s *testkit.Settings) { s.RateLimits = true }

func from(c *testkit.Client, forwardedFor string) *testkit.Client {
	c.Header = http.Header{"X-Forwarded-For": {forwardedFor}}
	return c
}

// passes counts the requests that pass before the first refusal.
func passes(t *testing.T, most int, send func(i int) testkit.Answer) int {
	for i := range most {
		if answer := send(i); answer.Code() != "" {
			require.Equal(t, "RATE_LIMITED", answer.Code())
			require.Positive(t, answer.Get("errors.0.extensions.retryAfterSeconds").Int())
			return i
		}
	}
	return most
}

func askForCode(c *testkit.Client, n int) testkit.Answer {
	return c.Try("sendLoginCode(phone:?)", "", testkit.Phone(n))
}

func TestLoginCodesAreLimitedPerPhoneAndPerAddress(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, limited)
	assert.Equal(t, 1, passes(t, 5, func(int) testkit.Answer { return askForCode(site.Guest(), 1) }))
	assert.InDelta(t, 29, passes(t, 50, func(i int) testkit.Answer {
		return askForCode(from(site.Guest(), fmt.Sprint("203.0.113.", i)), 100+i)
	}), 1, "with no trusted proxy the header counts for nothing")
}

func TestOnlyWhatATrustedProxyWroteCounts(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, limited, func(s *testkit.Settings) { s.TrustedProxies = []string{"127.0.0.1", "10.0.0.0/8"} })
	assert.Equal(t, 30, passes(t, 50, func(i int) testkit.Answer {
		return askForCode(from(site.Guest(), fmt.Sprintf("198.51.100.%d, 203.0.113.7, 10.1.1.1", i)), 100+i)
	}))
	assert.Empty(t, askForCode(from(site.Guest(), "203.0.113.8"), 200).Code())
	assert.Equal(t, 30, passes(t, 50, func(i int) testkit.Answer {
		return askForCode(from(site.Guest(), fmt.Sprint("2001:db8::", i)), 300+i)
	}), "one IPv6 network is one address")
}

func TestWritesAndRequestsAreLimitedPerUserAcrossInstances(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, limited)
	busy := site.User(1)
	tenWrites := "mutation{" + numbered(10, "v#:recordVisit{__typename} ") + "}"
	// The allowance refills while the test runs, so the counts have slack above.
	assert.InDelta(t, 39, passes(t, 60, func(int) testkit.Answer { return busy.Do(tenWrites) }), 9)
	assert.Empty(t, site.User(2).Do(tenWrites).Code())
	admin := site.Admin()
	assert.Equal(t, 60, passes(t, 60, func(int) testkit.Answer { return admin.Do(tenWrites) }))

	busy = site.User(3)
	began := time.Now()
	passed := passes(t, 5000, func(int) testkit.Answer { return busy.Do("{site{id}}") })
	// Twenty requests come back each second, and each of several instances may overshoot by a tenth.
	most := 1200 + 20*time.Since(began).Seconds() + 120*float64(len(site.Instances)-1) + 2
	assert.GreaterOrEqual(t, passed, 1200)
	assert.LessOrEqual(t, float64(passed), most)
	busy.Header = http.Header{"Accept": {"application/graphql-response+json"}}
	testkit.Eventually(t, "a 429", func() bool {
		answer := busy.Do("{site{id}}")
		return answer.Status == http.StatusTooManyRequests && answer.Header.Get("Retry-After") != ""
	})
	assert.Empty(t, site.Guest().Do("{site{id}}").Code())
}
