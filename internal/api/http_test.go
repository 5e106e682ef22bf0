package api_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/testkit"
)

func TestGETNeverMutates(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t).User(1)
	mutation := "/graphql?query=" + url.QueryEscape("mutation{checkIn{__typename}}")
	assert.Equal(t, http.StatusMethodNotAllowed, person.Fetch(mutation).Status)
	person.Header = http.Header{"Accept": {"text/event-stream"}}
	assert.Equal(t, http.StatusMethodNotAllowed, person.Fetch(mutation).Status)
	person.Header = nil
	assert.Equal(t, `{"checkedInToday":false}`, person.Fetch("/graphql?query={viewer{checkedInToday}}").Payload().Raw)
}

func TestAMalformedRequestIsRefusedAndNotEchoed(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	for _, body := range []string{`{"query": "echo me`, `["echo me"]`, `{"query":["echo me"]}`, `{"query":"{site{id}}"} echo me`, ``} {
		answer := guest.Send(http.MethodPost, "/graphql", "application/json", []byte(body))
		assert.Equal(t, http.StatusBadRequest, answer.Status, body)
		assert.NotContains(t, answer.Body, "echo me")
	}
	assert.Equal(t, http.StatusUnsupportedMediaType, guest.Send(http.MethodPost, "/graphql", "text/plain", []byte(`{"query":"{site{id}}"}`)).Status)

	part := func(name, content string) string {
		return "--b\r\nContent-Disposition: form-data; name=" + name + "\r\n\r\n" + content + "\r\n"
	}
	noVariables := part("operations", `{"query":"{site{id}}"}`) + part("map", `{"0":["variables.file"]}`) + part(`0; filename=a`, "x") + "--b--"
	answer := guest.Send(http.MethodPost, "/graphql", "multipart/form-data; boundary=b", []byte(noVariables))
	assert.Equal(t, http.StatusBadRequest, answer.Status)
	assert.Contains(t, answer.Body, "not a null variable")

	manyFiles := part("operations", `{"query":"{site{id}}","variables":{`+numbered(11, `"f#":null,`)+`"g":null}}`) +
		part("map", `{"0":[`+numbered(11, `"variables.f#",`)+`"variables.g"]}`) + part(`0; filename=a`, "x") + "--b--"
	assert.Contains(t, guest.Send(http.MethodPost, "/graphql", "multipart/form-data; boundary=b", []byte(manyFiles)).Body, "more than 10 files")
}

func TestAnInternalCauseIsLoggedAndNotSent(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	site.Exec(`ALTER TABLE visit_days RENAME TO misplaced`)
	answer := site.Admin().Do(`{uniqueVisitors(from:"2026-01-01", to:"2026-01-01"){count}}`)
	assert.Equal(t, "INTERNAL", answer.Code())
	assert.NotContains(t, answer.Body, "visit_days")
	requestID := answer.Get("errors.0.extensions.requestId").Str
	require.NotEmpty(t, requestID)
	assert.Regexp(t, requestID+".*visit_days", site.Log.String())
}

func TestAPersistedQueryWorksOnEveryInstance(t *testing.T) {
	t.Parallel()
	guest := testkit.Start(t).Guest()
	const query = "{site{currency}}"
	hashed := testkit.Object{"persistedQuery": testkit.Object{"version": 1, "sha256Hash": fmt.Sprintf("%x", sha256.Sum256([]byte(query)))}}
	assert.Equal(t, "PERSISTED_QUERY_NOT_FOUND", guest.Post(testkit.Object{"extensions": hashed}).Code())
	assert.Equal(t, "BAD_USER_INPUT", guest.Post(testkit.Object{"extensions": hashed, "query": "{viewer{id}}"}).Code())
	require.Empty(t, guest.Post(testkit.Object{"extensions": hashed, "query": query}).Code())
	for range 2 {
		assert.Equal(t, "CNY", guest.Post(testkit.Object{"extensions": hashed}).Get("data.site.currency").Str)
	}
}

func TestOneListOfOriginsGovernsHTTPAndWebSocket(t *testing.T) {
	t.Parallel()
	const friend, stranger = "https://app.example", "https://other.example"
	for _, listed := range [][]string{nil, {friend + "/"}} {
		site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.CORSOrigins = listed })
		for origin, allowed := range map[string]bool{friend: listed != nil, stranger: false} {
			page := site.Guest()
			page.Header = http.Header{"Origin": {origin}}
			socket, _ := page.Dial(testkit.WebSocket)
			assert.Equal(t, allowed, socket != nil, origin)
			if socket != nil {
				require.NoError(t, socket.CloseNow())
			}

			page.Header.Set("Access-Control-Request-Method", "POST")
			page.Header.Set("Access-Control-Request-Headers", "authorization,content-type")
			assert.Equal(t, allowed, page.Send(http.MethodOptions, "/graphql", "", nil).Header.Get("Access-Control-Allow-Origin") == origin)
		}
	}
}

func TestMetricsCountByRootFieldAndAClientCannotAddSeries(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.MetricsListen = "127.0.0.1:0" })
	guest := site.Guest()
	guest.Do("query chosen{chosen:site{id} feed{headCursor}}")
	guest.Do("{chosen}")
	site.User(1).Subscribe(testkit.WebSocket, "feedUpdated{kind}")

	assert.EqualValues(t, 1, site.Metric(`tandian_operations_total{field="site",outcome="OK"}`))
	assert.EqualValues(t, 1, site.Metric(`tandian_operations_total{field="feed",outcome="UNAUTHENTICATED"}`))
	assert.EqualValues(t, 1, site.Metric("tandian_subscriptions"))
	assert.EqualValues(t, 1, site.Metric("tandian_redis_up"))
	all := testkit.Connect(t, site.MetricsURL).Fetch("/metrics").Body
	for _, name := range strings.Fields("tandian_cache_lookups_total tandian_outbox_lag_seconds tandian_sale_backlog go_sql_in_use_connections") {
		assert.Contains(t, all, "\n"+name)
	}
	assert.NotContains(t, all, "chosen")
	assert.Equal(t, http.StatusNotFound, guest.Fetch("/metrics").Status)
}
