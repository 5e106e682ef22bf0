package system

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestAProxyThatIsNotTrustedIsLoggedOnceWithTheRemedy(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ trusted, header, value, blamed string }{
		{"", "X-Forwarded-For", "203.0.113.7", "127.0.0.1"},
		{"10.0.0.0/8", "X-Forwarded-For", "203.0.113.7", "127.0.0.1"},
		{"127.0.0.1", "X-Forwarded-For", "203.0.113.7, 10.1.1.1", "10.1.1.1"},
		{"127.0.0.1", "X-Real-Ip", "203.0.113.7", "127.0.0.1"},
		{"127.0.0.1", "X-Forwarded-For", "10.1.1.1", ""},
		{"127.0.0.1", "X-Forwarded-For", "10.1.1.1, 203.0.113.7", ""},
		{"", "Accept-Language", "en", ""},
	} {
		site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.TrustedProxies = []string{c.trusted} })
		guest := site.Guest()
		guest.Header = http.Header{c.header: {c.value}}
		for range 3 {
			guest.Get("site{id}")
		}
		if c.blamed == "" {
			assert.NotContains(t, site.Log.String(), "--trusted-proxies", c)
			continue
		}
		assert.Equal(t, 1, strings.Count(site.Log.String(), "--trusted-proxies"), c)
		assert.Contains(t, site.Log.String(), `"proxy":"`+c.blamed+`"`, c)
	}
}

func TestUnderComposesRangesEachClientHasItsOwnAllowance(t *testing.T) {
	t.Parallel()
	compose, err := os.ReadFile(filepath.Join(projectRoot, "docker-compose.yml"))
	require.NoError(t, err)
	ranges := regexp.MustCompile(`\$\{TANDIAN_TRUSTED_PROXIES:-(.+)\}`).FindSubmatch(compose)
	require.NotNil(t, ranges)
	site := testkit.Start(t, func(s *testkit.Settings) {
		s.RateLimits, s.RateLimit = true, []string{"codes-from=1/1h"}
		s.TrustedProxies = append(strings.Split(string(ranges[1]), ","), "127.0.0.1")
	})
	// The first two arrive by Docker's gateway, and the others are in its range themselves.
	for i, forwarded := range []string{"203.0.113.7, 172.18.0.1", "203.0.113.8, 172.18.0.1", "172.20.1.1", "172.20.1.2"} {
		guest := site.Guest()
		guest.Header = http.Header{"X-Forwarded-For": {forwarded}}
		assert.Empty(t, guest.Try("sendLoginCode(phone:?)", "", testkit.Phone(10+i)).Code(), forwarded)
		assert.Equal(t, "RATE_LIMITED", guest.Try("sendLoginCode(phone:?)", "", testkit.Phone(20+i)).Code(), forwarded)
	}
}
