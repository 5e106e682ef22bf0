package api

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/tandian/tandian/internal/api/backlog"
	"github.com/tandian/tandian/internal/platform/fault"
)

var errNeedsStream = fault.New(fault.BadUserInput, "a subscription needs a WebSocket, or the header Accept: text/event-stream")

// serveRequest follows the GraphQL over HTTP specification, and answers with JSON or an event stream.
func (s *Server) serveRequest(w http.ResponseWriter, r *http.Request) {
	from := s.callerOf(r)
	in, err := s.readRequest(w, r, from)
	if err != nil {
		s.writeJSON(w, r, s.reject(err))
		return
	}
	answer, subscription := s.start(from, in)
	in.spool.close()
	switch accepted := acceptOf(r); {
	case subscription != nil && accepted.allowsStream():
		s.streamSubscription(w, r, subscription)
	case subscription != nil:
		s.writeJSON(w, r, s.reject(errNeedsStream))
	case answer.status == 0 && accepted.prefersStream():
		s.openEvents(w, r, func() {}).complete(answer)
	default:
		s.writeJSON(w, r, answer)
	}
}

func (s *Server) writeJSON(w http.ResponseWriter, r *http.Request, answer response) {
	header, contentType, status := w.Header(), plainJSON+"; charset=utf-8", http.StatusOK
	if acceptOf(r).prefersGraphQLJSON() {
		contentType, status = graphQLJSON+"; charset=utf-8", statusOf(answer)
	}
	if answer.status != 0 {
		status = answer.status
	}
	if status == http.StatusMethodNotAllowed {
		header.Set("Allow", "GET, POST")
	}
	if answer.data == nil && answer.code() == string(fault.RateLimited) {
		header.Set("Retry-After", fmt.Sprint(answer.errors[0].Extensions["retryAfterSeconds"]))
	}
	if r.Method == http.MethodGet { // answers differ by viewer
		header.Set("Cache-Control", "no-store")
	}
	header["Content-Type"] = []string{contentType}
	body := answer.appendTo(nil)
	header["Content-Length"] = []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	// A write fails only when the client has left or stalled, and then nobody is there to tell.
	if len(body) <= backlog.SmallMessage {
		_, _ = w.Write(body)
	} else {
		_ = s.backlog.Deliver(w, s.addressOf(r), body)
	}
}

// statusOf is for clients that accept graphQLJSON; the others expect 200.
func statusOf(answer response) int {
	if answer.data != nil {
		return http.StatusOK
	}
	switch fault.Code(answer.code()) {
	case notPersisted: // a normal step of that protocol
		return http.StatusOK
	case fault.RateLimited:
		return http.StatusTooManyRequests
	case fault.Unavailable:
		return http.StatusServiceUnavailable
	case fault.Internal:
		return http.StatusInternalServerError
	default:
		return http.StatusBadRequest
	}
}
