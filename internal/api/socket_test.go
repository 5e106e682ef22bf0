package api_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

func TestABreachOfTheProtocolClosesWithItsCode(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t).User(1)
	const subscribe = `{"id":"1","type":"subscribe","payload":{"query":"subscription{feedUpdated{kind}}"}}`
	for code, messages := range map[int][]string{
		4400: {"not JSON"},
		4409: {subscribe, subscribe},
		4429: {`{"type":"connection_init"}`},
		1009: {strings.Repeat(" ", 257<<10)},
	} {
		socket := person.Open(testkit.WebSocket)
		for _, message := range messages {
			socket.Say(message)
		}
		assert.Equal(t, code, socket.CloseCode())
	}

	early, _ := person.Dial(testkit.WebSocket)
	early.Say(subscribe)
	assert.Equal(t, 4401, early.CloseCode())
	foreign, _ := person.Dial("chat")
	assert.Equal(t, 4406, foreign.CloseCode())
}

func TestASilentClientIsDropped(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) {
		s.KeepAlive, s.MetricsListen = 300*time.Millisecond, "127.0.0.1:0"
	})
	mute, _ := site.Guest().Dial(testkit.WebSocket)
	assert.Equal(t, 4408, mute.CloseCode())

	for protocol, start := range map[testkit.Transport]string{testkit.WebSocket: "subscribe", testkit.Legacy: "start"} {
		// Nobody reads this socket, so no ping is answered.
		site.User(1).Open(protocol).Say(`{"id":"1","type":"` + start + `","payload":{"query":"subscription{feedUpdated{kind}}"}}`)
		testkit.Eventually(t, "a subscription", func() bool { return site.Metric("tandian_subscriptions") == 1 })
		testkit.Eventually(t, "its end", func() bool { return site.Metric("tandian_subscriptions") == 0 })
	}
}

func TestSSEClientsLeaveWhileKeepAlivesAreDue(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) {
		s.KeepAlive, s.MetricsListen = 20*time.Millisecond, "127.0.0.1:0"
	})
	people := site.Users(50)
	var opened atomic.Int32
	testkit.InParallel(1000, 50, func(i int) {
		request, _ := http.NewRequest(http.MethodGet, site.URL+"/graphql?query=subscription{feedUpdated{kind}}", nil)
		request.Header = http.Header{"Accept": {"text/event-stream"}, "Authorization": {"Bearer " + people[i%50].Token}}
		// The keep-alive is also the time that a write has, so a busy machine cuts off a few streams as they open.
		if response, err := http.DefaultClient.Do(request); err == nil {
			if response.Body.Close() == nil && response.StatusCode == http.StatusOK {
				opened.Add(1)
			}
		}
	})
	assert.Greater(t, opened.Load(), int32(500))
	testkit.Eventually(t, "no subscription", func() bool { return site.Metric("tandian_subscriptions") == 0 })
	assert.NotContains(t, site.Log.String(), "panic")
}

func TestALegacyClientMayReplaceASubscriptionAndIsToldOfItsStop(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance, func(s *testkit.Settings) { s.MetricsListen = "127.0.0.1:0" })
	reader, author := site.User(1), site.User(2)
	reader.Follow(author)
	socket := reader.Open(testkit.Legacy)
	socket.Say(`{"id":"1","type":"start","payload":{"query":"subscription{feedUpdated{old:kind}}"}}`)
	socket.Say(`{"id":"1","type":"start","payload":{"query":"subscription{feedUpdated{blogId}}"}}`)
	socket.Say(`{"type":"ping"}`)
	assert.Equal(t, "pong", socket.Hear().Get("type").Str)
	assert.EqualValues(t, 1, site.Metric("tandian_subscriptions"))

	blog := author.Publish("News")
	assert.Equal(t, blog, socket.Hear().Get("payload.data.feedUpdated.blogId").Str)
	socket.Say(`{"id":"1","type":"stop"}`)
	assert.JSONEq(t, `{"type":"complete","id":"1"}`, socket.Hear().Raw)
	assert.Zero(t, site.Metric("tandian_subscriptions"))
}
