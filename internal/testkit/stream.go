package testkit

import (
	"bufio"
	"context"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// Transport is a way to subscribe: a WebSocket subprotocol, or SSE.
type Transport string

// The transports.
const (
	WebSocket Transport = "graphql-transport-ws"
	Legacy    Transport = "graphql-ws"
	SSE       Transport = "sse"
)

// Transports lists them all.
var Transports = []Transport{WebSocket, Legacy, SSE}

// Socket is a WebSocket, message by message.
type Socket struct {
	*websocket.Conn
	t testing.TB
}

// Dial opens a WebSocket and sends nothing. It returns nil and the status if refused.
func (c *Client) Dial(protocol Transport) (*Socket, int) {
	conn, response, err := websocket.Dial(c.t.Context(), c.url()+"/graphql", //nolint:bodyclose // the library does
		&websocket.DialOptions{Subprotocols: []string{string(protocol)}, HTTPHeader: c.Header})
	require.NotNil(c.t, response, err)
	if err != nil {
		return nil, response.StatusCode
	}
	conn.SetReadLimit(-1)
	c.t.Cleanup(func() { _ = conn.CloseNow() })
	return &Socket{conn, c.t}, response.StatusCode
}

// Open is Dial and the protocol's greeting.
func (c *Client) Open(protocol Transport) *Socket {
	socket, status := c.Dial(protocol)
	require.Equal(c.t, http.StatusSwitchingProtocols, status)
	socket.Say(`{"type":"connection_init","payload":{"Authorization":"Bearer ` + c.Token + `"}}`)
	require.Equal(c.t, "connection_ack", socket.Hear().Get("type").Str)
	return socket
}

// Say sends a message.
func (s *Socket) Say(message string) {
	require.NoError(s.t, s.Write(s.t.Context(), websocket.MessageText, []byte(message)))
}

// Subscribe starts a subscription in the current protocol, and waits for nothing.
func (s *Socket) Subscribe(id, field string) {
	s.Say(`{"id":"` + id + `","type":"subscribe","payload":{"query":` + strconv.Quote("subscription{"+field+"}") + `}}`)
}

// Hear returns the next message that is not a keep-alive.
func (s *Socket) Hear() gjson.Result {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	message, err := s.next(ctx)
	require.NoError(s.t, err)
	return message
}

func (s *Socket) next(ctx context.Context) (gjson.Result, error) {
	for {
		_, text, err := s.Read(ctx)
		message := gjson.ParseBytes(text)
		if kind := message.Get("type").Str; err != nil || kind != "ka" && kind != "ping" {
			return message, err
		}
	}
}

// CloseCode reads until the server closes. It is -1 if the line just went dead.
func (s *Socket) CloseCode() int {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	for {
		if _, err := s.next(ctx); err != nil {
			require.NoError(s.t, ctx.Err(), "the server did not close")
			return int(websocket.CloseStatus(err))
		}
	}
}

// Stream is a subscription's results.
type Stream struct {
	// Close drops the connection without a goodbye.
	Close func()

	t       testing.TB
	results chan gjson.Result
}

// Subscribe to one root field, and return once the server is listening or has refused.
func (c *Client) Subscribe(transport Transport, field string, values ...any) *Stream {
	request := c.encode(Object{"query": c.fill("subscription {"+field+"}", values)})
	stream := &Stream{t: c.t, results: make(chan gjson.Result, 64)}
	if transport == SSE {
		stream.overSSE(c.request(http.MethodPost, "/graphql", "application/json", request))
	} else {
		stream.overSocket(c.Open(transport), transport, string(request))
	}
	return stream
}

func (s *Stream) overSSE(request *http.Request) {
	request.Header.Set("Accept", "text/event-stream")
	response, err := httpClient.Transport.RoundTrip(request) //nolint:bodyclose // Close does
	require.NoError(s.t, err)
	s.Close = func() { _ = response.Body.Close() }
	s.t.Cleanup(s.Close)
	go func() {
		defer close(s.results)
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if text := strings.TrimPrefix(lines.Text(), "data: "); strings.HasPrefix(text, "{") {
				s.add(gjson.Parse(text))
			}
		}
	}()
}

func (s *Stream) overSocket(socket *Socket, protocol Transport, request string) {
	s.Close = func() { _ = socket.CloseNow() }
	start := map[Transport]string{WebSocket: "subscribe", Legacy: "start"}[protocol]
	socket.Say(`{"id":"s","type":"` + start + `","payload":` + request + `}`)
	// Messages are taken in order, so the answer to this one shows that the first was.
	socket.Say(`{"id":"after","type":"` + start + `","payload":{"query":"{__typename}"}}`)
	taken := make(chan struct{})
	go func() {
		end, open := func() { close(s.results) }, true
		for {
			message, err := socket.next(s.t.Context())
			kind, payload := message.Get("type").Str, message.Get("payload")
			switch mine := message.Get("id").Str == "s"; {
			case err != nil && open:
				end()
				return
			case err != nil:
				return
			case !mine && kind == "complete":
				close(taken)
			case mine && kind == "error":
				s.add(gjson.Parse(`{"errors":[` + strings.Trim(payload.Raw, "[]") + `]}`))
				fallthrough
			case mine && kind == "complete":
				end()
				open = false
			case mine:
				s.add(payload)
			}
		}
	}()
	select {
	case <-taken:
	case <-time.After(patience):
		require.FailNow(s.t, "the subscription was not taken")
	}
}

func (s *Stream) add(result gjson.Result) {
	select {
	case s.results <- result:
	case <-s.t.Context().Done():
	}
}

func (s *Stream) receive() (result gjson.Result, open bool) {
	s.t.Helper()
	select {
	case result, open = <-s.results:
	case <-time.After(patience):
		require.FailNow(s.t, "the stream is silent")
	}
	return result, open
}

// Next returns the root field of the next event.
func (s *Stream) Next() gjson.Result {
	s.t.Helper()
	result, open := s.receive()
	require.True(s.t, open, "the stream ended")
	require.False(s.t, result.Get("errors").Exists(), result.Raw)
	return result.Get("data.*")
}

// End waits for the stream to end with no further event, and returns its error's code.
func (s *Stream) End() (code string) {
	s.t.Helper()
	for result, open := s.receive(); open; result, open = s.receive() {
		require.True(s.t, result.Get("errors").Exists(), "an event arrived: %s", result.Raw)
		code = Answer{Result: result}.Code()
	}
	return code
}
