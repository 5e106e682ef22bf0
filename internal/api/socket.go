package api

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/tandian/tandian/internal/platform/ratelimit"
)

// dialect is where the two GraphQL over WebSocket protocols differ.
type dialect struct {
	// These are types of message.
	subscribe, stop, next, keepAlive string
	// legacy clients expect "complete" after they stop an operation, and may reuse the ID of one that runs.
	legacy bool
}

const (
	currentProtocol = "graphql-transport-ws"
	legacyProtocol  = "graphql-ws"
)

var dialects = map[string]dialect{
	currentProtocol: {subscribe: "subscribe", stop: "complete", next: "next"},
	legacyProtocol:  {subscribe: "start", stop: "stop", next: "data", keepAlive: "ka", legacy: true},
}

// anonymousSockets counts a connection against its address until it signs in, since a browser can send its token only
// after connecting. The allowance is large, because a crowd behind one address reconnects all at once.
var anonymousSockets = ratelimit.Declare(ratelimit.Rule{Name: "sockets", What: "connections", Count: 3000, Per: time.Minute})

// socket is one WebSocket connection; protocol.go has what is said on it.
type socket struct {
	server *Server
	conn   *websocket.Conn
	dialect
	from caller
	// ctx ends with the connection.
	ctx context.Context

	mu          sync.Mutex
	initialised bool
	operations  map[string]*socketOperation
}

func (s *Server) serveWebSocket(w http.ResponseWriter, r *http.Request) {
	if !s.allowsOrigin(r) {
		s.writeJSON(w, r, s.reject(errUnlistedOrigin))
		return
	}
	from := s.callerOf(r)
	if err := s.options.Limiter.Take(r.Context(), anonymousSockets, from.address, 1); err != nil {
		refusal := s.reject(err)
		refusal.status = statusOf(refusal)
		s.writeJSON(w, r, refusal)
		return
	}
	s.sockets.Add(1)
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{
		Subprotocols: []string{currentProtocol, legacyProtocol}, InsecureSkipVerify: true, // the origin was checked above
	})
	if err != nil {
		s.sockets.Done()
		return
	}
	// Returning frees the request and this goroutine's grown stack.
	go func() {
		defer s.sockets.Done()
		(&socket{server: s, conn: conn, from: from, operations: map[string]*socketOperation{}}).run()
	}()
}

func (c *socket) run() {
	defer c.drop()
	var cancel context.CancelFunc
	c.ctx, cancel = context.WithCancel(context.Background())
	defer cancel()
	defer context.AfterFunc(c.server.open, func() { c.close(websocket.StatusGoingAway, "the server is stopping") })()

	var known bool
	if c.dialect, known = dialects[c.conn.Subprotocol()]; !known {
		c.close(closeBadProtocol, "use the subprotocol "+currentProtocol+" or "+legacyProtocol)
		return
	}
	c.conn.SetReadLimit(maxBody)
	time.AfterFunc(c.server.options.KeepAlive, c.watch)
	for {
		_, text, err := c.conn.Read(context.Background())
		if err != nil {
			return
		}
		if code, reason := c.handle(text); code != 0 {
			c.close(code, reason)
			return
		}
	}
}

// watch drops a client that has not initialised, or does not answer a ping.
// The ping is WebSocket's own, which clients of both protocols answer.
func (c *socket) watch() {
	if c.ctx.Err() != nil {
		return
	}
	if !c.isInitialised() {
		c.close(closeInitTimeout, "Connection initialisation timeout")
		return
	}
	ctx, cancel := context.WithTimeout(c.ctx, c.server.options.KeepAlive)
	defer cancel()
	if c.conn.Ping(ctx) != nil {
		c.drop()
		return
	}
	c.sendKeepAlive()
	time.AfterFunc(c.server.options.KeepAlive, c.watch)
}

func (c *socket) isInitialised() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.initialised
}

func (c *socket) sendKeepAlive() {
	if c.keepAlive != "" {
		_ = c.send(c.keepAlive, "", nil)
	}
}

// send writes a message whose payload is JSON, or nil.
func (c *socket) send(kind, id string, payload []byte) error {
	if payload == nil {
		return c.write(kind, id, nil)
	}
	return c.write(kind, id, func(text []byte) []byte { return append(text, payload...) })
}

// write has no deadline of its own: a client that does not take the message misses the next ping, and is dropped.
func (c *socket) write(kind, id string, appendPayload func([]byte) []byte) error {
	text := fmt.Appendf(nil, `{"type":"%s"`, kind)
	if id != "" {
		quoted, _ := json.Marshal(id) // a string always encodes
		text = append(append(text, `,"id":`...), quoted...)
	}
	if appendPayload != nil {
		text = appendPayload(append(text, `,"payload":`...))
	}
	text = append(text, '}')
	sent := c.server.backlog.Add(c.from.address, cap(text), func() { go c.drop() })
	err := c.conn.Write(context.Background(), websocket.MessageText, text)
	sent()
	if err != nil {
		c.drop()
	}
	return err
}

func (c *socket) drop() { _ = c.conn.CloseNow() }

func (c *socket) close(code websocket.StatusCode, reason string) { _ = c.conn.Close(code, reason) }
