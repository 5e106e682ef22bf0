package api_test

import (
	"crypto/rand"
	"crypto/sha256"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func limitedTo(settings ...string) testkit.Option {
	return func(s *testkit.Settings) { s.RateLimits, s.RateLimit = true, settings }
}

func TestWithoutRedisAnInstanceLimitsAloneAndSaysSoOnce(t *testing.T) {
	t.Parallel()
	redis, onOwnRedis := testkit.OwnRedis(t)
	site := testkit.Start(t, onOwnRedis, testkit.OneInstance, limitedTo("requests=300/240h", "writes=5/240h"))
	person := site.User(1)
	checkIn := func(int) testkit.Answer { return person.Try("checkIn", "") }
	require.Equal(t, 2, passes(t, 2, checkIn))
	require.NoError(t, redis.Kill())
	assert.Equal(t, 3, passes(t, 10, checkIn))
	assert.Equal(t, 300, passes(t, 400, func(int) testkit.Answer { return site.Guest().Do("{site{id}}") }))
	assert.Equal(t, 1, strings.Count(site.Log.String(), "rate limits on its own"))
}

func TestMadeUpTokensPastTheLimitReachNoStoreAndRealOnesGoOn(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, limitedTo("requests=300/240h"))
	unseen, departed, veteran, forger := site.User(1), site.User(2), site.User(3), site.Guest()
	// A token of release 1 has no signature.
	id, _, _ := strings.Cut(veteran.Token, ".")
	veteran.Token = id + ".UNSIGNED"
	hash := sha256.Sum256([]byte("UNSIGNED"))
	site.Exec(`UPDATE sessions SET token_hash = $1 WHERE user_id = $2`, hash[:], veteran.Row)
	require.True(t, veteran.Get("viewer{id}").IsObject())
	departed.Must("logout", "")
	require.False(t, departed.Get("viewer{id}").IsObject())
	_, deadSecret, _ := strings.Cut(departed.Token, ".")

	forge := func(i int) testkit.Answer {
		forger.Token = strconv.Itoa(1000+i) + "." + []string{rand.Text(), deadSecret}[i%2]
		return forger.Do("{viewer{id}}")
	}
	require.Equal(t, 299, passes(t, 400, forge))
	cost := site.Measure(func() {
		for i := range 200 {
			require.Equal(t, "RATE_LIMITED", forge(1000+i).Code())
		}
	})
	assert.Empty(t, cost.SQL)
	assert.Zero(t, cost.Redis)
	assert.True(t, unseen.Get("viewer{id}").IsObject())
	assert.True(t, veteran.Get("viewer{id}").IsObject())
}

func TestSignedInSocketsAreCountedByUser(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, limitedTo("requests=3/240h", "sockets=3/240h"))
	people := site.Users(10)
	for _, person := range people {
		person.Open(testkit.WebSocket)
	}
	people[0].Open(testkit.WebSocket)
	people[0].Open(testkit.WebSocket)
	excess, _ := people[0].Dial(testkit.WebSocket)
	excess.Say(`{"type":"connection_init","payload":{"Authorization":"Bearer ` + people[0].Token + `"}}`)
	assert.Equal(t, 1013, excess.CloseCode())

	for range 3 {
		site.Guest().Open(testkit.WebSocket)
	}
	_, status := site.Guest().Dial(testkit.WebSocket)
	assert.Equal(t, http.StatusTooManyRequests, status)
}

func TestAFormOnAnUnlistedOriginIsRefused(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.CORSOrigins = []string{"https://app.example"} })
	const form = "--b\r\nContent-Disposition: form-data; name=operations\r\n\r\n" +
		`{"query":"mutation{sendLoginCode(phone:\"13800000001\"){devCode}}"}` +
		"\r\n--b\r\nContent-Disposition: form-data; name=map\r\n\r\n{}\r\n--b--"
	post := func(origin string) int {
		page := site.Guest()
		page.Header = http.Header{"Origin": {origin}}
		return page.Send(http.MethodPost, "/graphql", "multipart/form-data; boundary=b", []byte(form)).Status
	}
	assert.Equal(t, http.StatusForbidden, post("https://other.example"))
	assert.Equal(t, http.StatusForbidden, post("null"))
	assert.Empty(t, site.Keys("code:*"))
	assert.Equal(t, http.StatusOK, post("https://app.example"))
	assert.Equal(t, http.StatusOK, post(site.URL))
}
