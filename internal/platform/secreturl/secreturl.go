// Package secreturl parses the URLs that carry a password, without ever quoting them in an error.
package secreturl

import (
	"net/url"
	"strings"
)

// Hint ends the message about a URL that Parse refused.
const Hint = "percent-encode any / ? # @ or % in a password or key, as %2F %3F %23 %40 %25"

// Parse reports whether text is a URL. An @ past the host counts as malformed: it means that a bare / ? or # ended
// the password early, and that the rest of it would be taken for the host and the path.
func Parse(text string) (*url.URL, bool) {
	parsed, err := url.Parse(strings.TrimSpace(text))
	if err != nil {
		return nil, false
	}
	firstParameter, _, _ := strings.Cut(parsed.RawQuery, "=")
	return parsed, !strings.Contains(parsed.EscapedPath()+firstParameter+parsed.Fragment, "@")
}
