package api

import (
	"context"
	"encoding/json"
	"strings"

	"github.com/coder/websocket"

	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	maxSubscriptionsPerSocket = 50
	maxOperationID            = 256
)

// The close codes of graphql-transport-ws.
const (
	closeBadMessage  websocket.StatusCode = 4400
	closeNoInit      websocket.StatusCode = 4401
	closeBadProtocol websocket.StatusCode = 4406
	closeInitTimeout websocket.StatusCode = 4408
	closeDuplicateID websocket.StatusCode = 4409
	closeSecondInit  websocket.StatusCode = 4429
)

type message struct {
	Type    string          `json:"type"`
	ID      string          `json:"id"`
	Payload json.RawMessage `json:"payload"`
}

// socketOperation is compared by address, since a client may reuse an ID.
type socketOperation struct {
	cancel context.CancelFunc
	// ended is closed once the operation will send nothing more.
	ended chan struct{}
}

// handle acts on one message, or returns why the connection must close.
// Messages are handled in order, so a pong means that earlier subscriptions are open.
func (c *socket) handle(text []byte) (code websocket.StatusCode, reason string) {
	var in message
	if json.Unmarshal(text, &in) != nil || len(in.ID) > maxOperationID {
		return closeBadMessage, "Invalid message received"
	}
	switch in.Type {
	case "connection_init":
		return c.initialise(in.Payload)
	case c.subscribe:
		return c.begin(in)
	case c.stop:
		if c.cancel(in.ID) && c.legacy {
			_ = c.send("complete", in.ID, nil)
		}
	case "ping":
		_ = c.send("pong", "", nil)
	case "pong":
	case "connection_terminate":
		return websocket.StatusNormalClosure, ""
	default:
		return closeBadMessage, "Invalid message received"
	}
	return 0, ""
}

// initialise keeps the token, which is checked afresh for each operation.
func (c *socket) initialise(payload json.RawMessage) (websocket.StatusCode, string) {
	if c.isInitialised() {
		return closeSecondInit, "Too many initialisation requests"
	}
	var parameters struct{ Authorization string }
	if payload != nil && json.Unmarshal(payload, &parameters) != nil {
		return closeBadMessage, `The payload must look like {"Authorization": "Bearer TOKEN"}`
	}
	if strings.TrimSpace(parameters.Authorization) != "" {
		c.from.token = bearer(parameters.Authorization)
	}
	c.mu.Lock()
	c.initialised = true
	c.mu.Unlock()
	if err := c.admit(); err != nil {
		return websocket.StatusTryAgainLater, fault.Public(err).Message
	}
	_ = c.send("connection_ack", "", nil)
	c.sendKeepAlive()
	return 0, ""
}

// admit counts the connection as a request, and takes a user's connection off its address's count.
func (c *socket) admit() error {
	ctx, cancel := context.WithTimeout(c.ctx, requestTimeout)
	defer cancel()
	by, err := c.server.admit(ctx, c.from)
	if !by.IsGuest() {
		c.server.options.Limiter.Charge(ctx, anonymousSockets, c.from.address, -1)
	}
	return err
}

// cancel reports whether an operation was running, and waits for its end, so that none of its events can follow.
func (c *socket) cancel(id string) bool {
	c.mu.Lock()
	running := c.operations[id]
	delete(c.operations, id)
	c.mu.Unlock()
	if running == nil {
		return false
	}
	running.cancel()
	<-running.ended
	return true
}

func (c *socket) begin(in message) (websocket.StatusCode, string) {
	if c.legacy {
		c.cancel(in.ID)
	}
	c.mu.Lock()
	initialised, taken, full := c.initialised, c.operations[in.ID] != nil, len(c.operations) >= maxSubscriptionsPerSocket
	c.mu.Unlock()
	var wanted request
	switch {
	case !initialised:
		return closeNoInit, "Unauthorized"
	case in.ID == "" || decode("the payload", in.Payload, &wanted) != nil:
		return closeBadMessage, "Invalid message received"
	case taken:
		return closeDuplicateID, "Subscriber for this id already exists"
	}
	answer, started := c.server.start(c.from, &wanted)
	switch {
	case started == nil:
		c.finish(in.ID, answer)
	case full:
		c.finish(in.ID, c.server.reject(
			fault.New(fault.QueryTooComplex, "a connection may have at most %d open subscriptions", maxSubscriptionsPerSocket)))
	default:
		c.open(in.ID, started)
	}
	return 0, ""
}

func (c *socket) open(id string, started *execution) {
	ctx, cancel := context.WithCancel(c.ctx)
	opened, refusal := c.server.subscribe(ctx, started)
	if opened == nil {
		cancel()
		c.finish(id, refusal)
		return
	}
	mine := &socketOperation{cancel: cancel, ended: make(chan struct{})}
	c.mu.Lock()
	c.operations[id] = mine
	c.mu.Unlock()
	go func() {
		defer close(mine.ended)
		defer cancel()
		last := opened.stream(func(event response) error { return c.write(c.next, id, event.appendTo) })
		c.mu.Lock()
		wanted := c.operations[id] == mine
		if wanted {
			delete(c.operations, id)
		}
		c.mu.Unlock()
		if wanted && ctx.Err() == nil {
			c.finish(id, last)
		}
	}()
}

// finish ends an operation with its last response, which may be empty.
func (c *socket) finish(id string, last response) {
	if last.data == nil && last.errors != nil {
		_ = c.send("error", id, last.errorsJSON())
		return
	}
	if last.data != nil {
		_ = c.write(c.next, id, last.appendTo)
	}
	_ = c.send("complete", id, nil)
}
