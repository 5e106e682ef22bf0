package api

import (
	"context"
	"net/http"
	"sync"
	"time"
)

// streamSubscription speaks the "distinct connections" mode of GraphQL over SSE.
func (s *Server) streamSubscription(w http.ResponseWriter, r *http.Request, started *execution) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()

	opened, last := s.subscribe(ctx, started)
	out := s.openEvents(w, r, cancel)
	defer out.close()
	if opened != nil {
		out.keepAlive() // the headers tell the client that it is subscribed
		last = opened.stream(out.next)
		// With no "complete", the client reconnects.
		if ctx.Err() != nil {
			return
		}
	}
	out.complete(last)
}

// openEvents begins an event stream, which calls onFailure if a write fails.
func (s *Server) openEvents(w http.ResponseWriter, r *http.Request, onFailure func()) *eventWriter {
	w.Header().Set("Content-Type", eventStream+"; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	return &eventWriter{server: s, address: s.addressOf(r), onFailure: onFailure, to: w}
}

// eventWriter keeps the keep-alive timer from writing once the handler has
// returned, which would crash the process.
type eventWriter struct {
	server    *Server
	address   string
	onFailure func()

	mu    sync.Mutex
	to    http.ResponseWriter
	timer *time.Timer
}

// complete ends the stream with its last response, which may be empty.
func (e *eventWriter) complete(last response) {
	if last.data != nil || last.errors != nil {
		_ = e.next(last)
	}
	_ = e.write([]byte("event: complete\ndata:\n\n"))
}

func (e *eventWriter) next(event response) error {
	return e.write(append(event.appendTo([]byte("event: next\ndata: ")), "\n\n"...))
}

func (e *eventWriter) keepAlive() {
	_ = e.write([]byte(":\n\n"))
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.to != nil {
		e.timer = time.AfterFunc(e.server.options.KeepAlive, e.keepAlive)
	}
}

func (e *eventWriter) write(text []byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.to == nil {
		return http.ErrAbortHandler
	}
	err := e.server.backlog.Deliver(e.to, e.address, text)
	if err != nil {
		e.onFailure()
	}
	return err
}

func (e *eventWriter) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.to = nil
	if e.timer != nil {
		e.timer.Stop()
	}
}
