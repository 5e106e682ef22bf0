package api

import (
	"net/http"
	"strings"

	"github.com/elnormous/contenttype"
)

const (
	plainJSON   = "application/json"
	graphQLJSON = "application/graphql-response+json"
	eventStream = "text/event-stream"
)

// The formats of an answer. The first is for a client that accepts anything.
var (
	jsonFormats   = []contenttype.MediaType{format(plainJSON), format(graphQLJSON)}
	streamFormats = []contenttype.MediaType{format(eventStream)}
	allFormats    = []contenttype.MediaType{format(plainJSON), format(graphQLJSON), format(eventStream)}
)

func format(name string) contenttype.MediaType {
	return contenttype.NewMediaType(name + ";charset=utf-8")
}

// accept is a request's Accept header.
type accept string

func acceptOf(r *http.Request) accept {
	return accept(strings.ToLower(strings.Join(r.Header["Accept"], ",")))
}

// allowsStream needs event streams to be named: a client that sends */* does not expect one.
func (a accept) allowsStream() bool { return a.favours(eventStream, streamFormats) }

// prefersStream reports whether even a single answer should be an event stream.
func (a accept) prefersStream() bool { return a.favours(eventStream, allFormats) }

// prefersGraphQLJSON is false for a header that is malformed or lists nothing we offer, which gets plain JSON.
func (a accept) prefersGraphQLJSON() bool { return a.favours(graphQLJSON, jsonFormats) }

// favours reports whether the header names a format, and ranks it first among those offered.
func (a accept) favours(name string, offered []contenttype.MediaType) bool {
	if !strings.Contains(string(a), name) {
		return false
	}
	best, _, err := contenttype.GetAcceptableMediaTypeFromHeader(string(a), offered)
	return err == nil && best.MIME() == name
}
