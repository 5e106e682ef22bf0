package api

import (
	"net/http"
	"net/url"
	"strings"
)

var errUnlistedOrigin = refuse(http.StatusForbidden, "this origin is not in the server's --cors-origins")

// allowsOrigin is for the requests that browsers send with no CORS preflight: WebSockets and multipart forms.
func (s *Server) allowsOrigin(r *http.Request) bool {
	header := r.Header.Get("Origin")
	// The browser sets Sec-Fetch-Site, so it is right even behind a proxy that rewrites Host.
	if header == "" || r.Header.Get("Sec-Fetch-Site") == "same-origin" {
		return true
	}
	if origin, err := url.Parse(header); err == nil && strings.EqualFold(origin.Host, r.Host) {
		return true
	}
	return s.cors != nil && s.cors.OriginAllowed(r)
}
