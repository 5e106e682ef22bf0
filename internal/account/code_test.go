package account_test

import (
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

func withLimits(settings ...string) testkit.Option {
	return func(s *testkit.Settings) { s.RateLimits, s.RateLimit = true, settings }
}

func requestCode(site *testkit.Site, phone string) testkit.Answer {
	return site.Guest().Try("sendLoginCode(phone:?)", "", phone)
}

func commandRedis(t *testing.T, redis *daemon.Redis, args ...any) {
	reply, err := redis.Do(args...)
	require.NoError(t, err)
	require.Equal(t, "OK", reply)
}

func TestAFullRedisComparesNoGuess(t *testing.T) {
	t.Parallel()
	redis, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis, testkit.OneInstance)
	code := sendCode(site.Guest())
	commandRedis(t, redis, "CONFIG", "SET", "maxmemory-policy", "noeviction", "maxmemory", "1")
	// The right code goes first, while Redis still counts as up and so is really asked.
	assert.Equal(t, "UNAVAILABLE", login(site.Guest(), code).Code())
	for range 10 {
		assert.Equal(t, "UNAVAILABLE", login(site.Guest(), "x").Code())
	}
	commandRedis(t, redis, "CONFIG", "SET", "maxmemory", "0")
	site.AwaitReady()
	testkit.Eventually(t, "a sign-in", func() bool { return login(site.Guest(), code).Code() == "" })
}

func TestLimitsHoldForARedisUserConfinedToTheSitesKeys(t *testing.T) {
	t.Parallel()
	redis, _ := testkit.OwnRedis(t)
	commandRedis(t, redis, "ACL", "SETUSER", "app", "on", ">secret", "~tandian:*", "&tandian:*", "+@all")
	site := testkit.Start(t, withLimits(), func(s *testkit.Settings) { s.RedisURL = "redis://app:secret@" + redis.Addr })
	require.Empty(t, requestCode(site, phone).Code())
	for range 39 {
		assert.Equal(t, "RATE_LIMITED", requestCode(site, phone).Code())
	}
	assert.NotContains(t, site.Log.String(), "cannot count")
	assert.NotContains(t, strings.Join(site.Keys("*"), " "), phone)
}

func TestRefusedResendsCostTheNeighboursNothing(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, withLimits())
	require.Empty(t, requestCode(site, phone).Code())
	for range 40 {
		require.Equal(t, "RATE_LIMITED", requestCode(site, phone).Code())
	}
	assert.Empty(t, requestCode(site, testkit.Phone(2)).Code())
}

func TestTheOperatorCanRaiseOneLimit(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, withLimits("codes-from=100/24h"))
	for i := range 100 {
		require.Empty(t, requestCode(site, testkit.Phone(100+i)).Code())
	}
	assert.Contains(t, requestCode(site, phone).Body, "codes from this address")
	assert.Contains(t, requestCode(site, testkit.Phone(100)).Body, "codes for this phone")
}

func TestTextsAbroadShareOneAllowanceUntilTheCountriesAreNamed(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, withLimits("codes-abroad=2/24h"), withWebhook(t, func(http.ResponseWriter, *http.Request) {}))
	require.Empty(t, requestCode(site, "+61412345678").Code())
	require.Empty(t, requestCode(site, "+447400123456").Code())
	assert.Contains(t, requestCode(site, "+61412345679").Body, "codes for phones abroad")
	assert.Empty(t, requestCode(site, phone).Code())

	site.Settings.SMSCountries = []string{"CN", "AU"}
	site.Restart()
	for _, mobile := range []string{"+61412345671", "+61412345672", "+61412345673"} {
		assert.Empty(t, requestCode(site, mobile).Code())
	}
}

func TestAFailedWebhookCostsNoAllowanceAndLeavesNoCodeToGuess(t *testing.T) {
	t.Parallel()
	var works atomic.Bool
	codes := make(chan string, 1)
	site := testkit.Start(t, withLimits("codes-to=1/24h", "codes-from=1/24h"), withWebhook(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		codes <- gjson.GetBytes(body, "code").Str
		if !works.Load() {
			w.WriteHeader(http.StatusInternalServerError)
		}
	}))
	for range 3 {
		require.Equal(t, "UNAVAILABLE", requestCode(site, phone).Code())
		assert.Equal(t, "WRONG_CODE", login(site.Guest(), <-codes).Code())
	}
	works.Store(true)
	require.Empty(t, requestCode(site, phone).Code())
	assert.Empty(t, login(site.Guest(), <-codes).Code())
	assert.Equal(t, "RATE_LIMITED", requestCode(site, phone).Code())
}

func TestACodeThatMayHaveBeenSentWorksAndIsCounted(t *testing.T) {
	t.Parallel()
	codes := make(chan string, 1)
	site := testkit.Start(t, withLimits("codes-from=1/24h"), withWebhook(t, func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		codes <- gjson.GetBytes(body, "code").Str
		<-r.Context().Done()
	}))
	require.Equal(t, "UNAVAILABLE", requestCode(site, phone).Code())
	assert.Contains(t, requestCode(site, phone).Body, "codes from this address", "and not the wait for a resend")
	assert.Empty(t, login(site.Guest(), <-codes).Code())
}

func TestCodesGoOnlyToMobilesInTheCountriesServedOrToAccounts(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, func(s *testkit.Settings) { s.SMSCountries = []string{"cn, GB", "US"} })
	for _, served := range []string{phone, "+447400123456", "+12015550123"} {
		assert.Empty(t, requestCode(site, served).Code(), served)
	}
	for number, cause := range map[string]string{
		"+861012345678": "mobile", "+449012345678": "mobile", "+881612345678": "mobile", "+61412345678": "CN, GB, US",
	} {
		answer := requestCode(site, number)
		assert.Equal(t, "INVALID phone", answer.Refusal(), number)
		assert.Contains(t, answer.Body, cause)

		_, _, err := testkit.FeaturesOf(site).Accounts.StartSession(t.Context(), number)
		require.NoError(t, err)
		assert.Empty(t, requestCode(site, number).Code(), number)
	}
}
