package api

import (
	"context"
	"net/http"
	"sync"
	"time"
)

const eventStream = "text/event-stream"

// serveEvents speaks the "distinct connections" mode of GraphQL over SSE.
func (s *Server) serveEvents(w http.ResponseWriter, r *http.Request) {
	in, err := readRequest(w, r)
	if err != nil {
		writeJSON(w, r, s.reject(err))
		return
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.open, cancel)()

	last, started := s.start(s.callerOf(r), in)
	var opened *subscription
	if started != nil {
		opened, last = s.subscribe(ctx, started)
	}
	if last.status != 0 {
		writeJSON(w, r, last)
		return
	}
	w.Header().Set("Content-Type", eventStream+"; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no")
	out := &eventWriter{to: w, patience: s.options.KeepAlive, drop: cancel}
	defer out.close()
	if opened != nil {
		out.keepAlive() // the headers tell the client that it is subscribed
		last = opened.stream(out.next)
		// With no "complete", the client reconnects.
		if ctx.Err() != nil {
			return
		}
	}
	if last.data != nil || last.errors != nil {
		_ = out.next(last)
	}
	_ = out.write([]byte("event: complete\ndata:\n\n"))
}

// eventWriter keeps the keep-alive timer from writing once the handler has
// returned, which would crash the process.
type eventWriter struct {
	patience time.Duration
	drop     context.CancelFunc

	mu    sync.Mutex
	to    http.ResponseWriter
	timer *time.Timer
}

func (e *eventWriter) next(event response) error {
	return e.write(append(event.appendTo([]byte("event: next\ndata: ")), "\n\n"...))
}

func (e *eventWriter) keepAlive() {
	_ = e.write([]byte(":\n\n"))
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.to != nil {
		e.timer = time.AfterFunc(e.patience, e.keepAlive)
	}
}

func (e *eventWriter) write(text []byte) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.to == nil {
		return http.ErrAbortHandler
	}
	control := http.NewResponseController(e.to)
	_ = control.SetWriteDeadline(time.Now().Add(e.patience))
	_, err := e.to.Write(text)
	if err == nil {
		err = control.Flush()
	}
	if err != nil {
		e.drop()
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
