package system

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/tandian/tandian/internal/testkit"
)

// belowAMillimetre matches the digits of a distance that differ between processors.
var belowAMillimetre = regexp.MustCompile(`("distanceMeters":\d+\.\d{3})\d+`)

// asUpgraded applies to a recording the changes that CHANGELOG.md announces.
func asUpgraded(recording gjson.Result) (query, answer string) {
	query, answer = recording.Get("query").Str, recording.Get("answer").Raw
	switch name, _, _ := strings.Cut(recording.Get("name").Str, ","); name {
	case "shopsByRating", "shopsByText":
		if !strings.Contains(query, "orderBy") {
			query = strings.Replace(query, "shops(", "shops(orderBy:RATING,", 1)
		}
	case "voucher.ended", "voucher.ranOut":
		answer = strings.Replace(answer, `"onSale":true`, `"onSale":false`, 1)
	}
	return query, answer
}

func assertRecordedAnswers(t *testing.T, site *testkit.Release) {
	t.Helper()
	rounded := func(answer string) string { return belowAMillimetre.ReplaceAllString(answer, "$1") }
	recordings := site.Recordings()
	require.Greater(t, len(recordings), 100)

	for _, caches := range []string{"cold", "warm"} {
		for _, recording := range recordings {
			asker := site.Guest()
			if name := recording.Get("as").Str; name != "" {
				asker = site.Person(name)
			}
			if recording.Get("name").Str == "adminActs" {
				site.Exec(`DELETE FROM admin_acts WHERE action IN ('PERSON_FOUND', 'PHONE_VIEWED')`) // The other recordings made these.
			}
			query, expected := asUpgraded(recording)
			answer := asker.Post(testkit.Object{"query": query, "variables": recording.Get("variables").Value()})
			assert.JSONEq(t, rounded(expected), rounded(answer.Body), "%s (%s)", recording.Get("name"), caches)
		}
	}
}

func assertImagesAreServed(t *testing.T, site *testkit.Release, names ...string) {
	t.Helper()
	for _, name := range names {
		url := site.Value("image." + name)
		stored, err := os.ReadFile(site.File(strings.TrimPrefix(url, "/")))
		require.NoError(t, err)
		served := site.Guest().Fetch(url)
		assert.Equal(t, http.StatusOK, served.Status, name)
		assert.Equal(t, string(stored), served.Body, name)
	}
}

// assertFeedCatchesUp resumes Bo's feed from before any blog.
func assertFeedCatchesUp(t *testing.T, site *testkit.Release, blogs ...string) {
	t.Helper()
	missed := site.Person("bo").Subscribe(testkit.WebSocket, "feedUpdated(since:?){blogId}", site.Value("cursor.feedHead"))
	for _, name := range blogs {
		assert.Equal(t, site.Value("blog."+name), missed.Next().Get("blogId").Str, name)
	}
}

func requireACleanCheck(t *testing.T, site *testkit.Site) {
	t.Helper()
	status, out, complaints := site.Command("check")
	require.Zero(t, status, out+complaints)
}
