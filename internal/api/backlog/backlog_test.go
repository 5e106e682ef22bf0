package backlog

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFullBacklogDropsTheOldestOfTheAddressThatHoldsMost(t *testing.T) {
	t.Parallel()
	b := New(time.Hour)
	var dropped []string
	var finishers []func()
	for _, name := range []string{"a1", "b1", "b2", "b3", "b4", "c1"} {
		finishers = append(finishers, b.Add(name[:1], maxBacklog/4, func() { dropped = append(dropped, name) }))
	}
	assert.Equal(t, []string{"b1", "b2"}, dropped)
	for _, sent := range finishers {
		sent()
	}
	assert.Zero(t, b.bytes)
	assert.Empty(t, b.messages)
}

func TestAnUnreadAnswerEndsWhenItStallsOrItsRoomIsNeeded(t *testing.T) {
	t.Parallel()
	answer := make([]byte, maxBacklog)
	for patience, clients := range map[time.Duration]int{50 * time.Millisecond: 1, time.Hour: 2} {
		b := New(patience)
		ended := make(chan error, clients)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			ended <- b.Deliver(w, "address", answer)
		}))
		t.Cleanup(server.Close)
		for range clients {
			conn, err := net.Dial("tcp", server.Listener.Addr().String())
			require.NoError(t, err)
			t.Cleanup(func() { _ = conn.Close() })
			_, err = conn.Write([]byte("GET / HTTP/1.1\r\nHost: test\r\n\r\n"))
			require.NoError(t, err)
		}
		select {
		case err := <-ended:
			assert.ErrorContains(t, err, "timeout")
		case <-time.After(30 * time.Second):
			require.FailNow(t, "the answer is still held")
		}
	}
}
