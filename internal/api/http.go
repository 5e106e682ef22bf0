package api

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	plainJSON   = "application/json"
	graphQLJSON = "application/graphql-response+json"
)

var errNeedsStream = fault.New(fault.BadUserInput, "a subscription needs a WebSocket, or the header Accept: text/event-stream")

// serveJSON follows the GraphQL over HTTP specification.
func (s *Server) serveJSON(w http.ResponseWriter, r *http.Request) {
	in, err := readRequest(w, r)
	if err != nil {
		writeJSON(w, r, s.reject(err))
		return
	}
	answer, subscription := s.start(s.callerOf(r), in)
	if subscription != nil {
		answer = s.reject(errNeedsStream)
	}
	writeJSON(w, r, answer)
}

func writeJSON(w http.ResponseWriter, r *http.Request, answer response) {
	header, contentType, status := w.Header(), plainJSON+"; charset=utf-8", http.StatusOK
	if strings.Contains(r.Header.Get("Accept"), graphQLJSON) {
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
	body := answer.appendTo(make([]byte, 0, len(answer.data)+len(`{"data":}`)))
	header["Content-Type"], header["Content-Length"] = []string{contentType}, []string{strconv.Itoa(len(body))}
	w.WriteHeader(status)
	_, _ = w.Write(body) // it fails only when the client has left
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
