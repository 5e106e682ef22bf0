package media

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	// MaxImages is the most that a blog or a shop may have.
	MaxImages    = 9
	maxURLLength = 1000
)

// CheckURLs refuses, blaming the argument at path, what no column can hold. Column.Save judges where the URLs lead.
func CheckURLs(path string, imageURLs []string) error {
	if len(imageURLs) > MaxImages {
		return fault.Refuse(fault.Invalid, path, "at most %d images are allowed, not %d", MaxImages, len(imageURLs))
	}
	for _, imageURL := range imageURLs {
		if utf8.RuneCountInString(imageURL) > maxURLLength {
			return fault.Refuse(fault.Invalid, path, "the image URL %.100q is longer than %d characters", imageURL, maxURLLength)
		}
		if !utf8.ValidString(imageURL) || strings.ContainsFunc(imageURL, unicode.IsControl) {
			return fault.Refuse(fault.Invalid, path, "the image URL %.100q contains a control character", imageURL)
		}
	}
	return nil
}

// Hosts are those whose images may be saved beside uploads. Any other could track readers, and could change a picture
// after a moderator has seen it.
type Hosts []string

// ParseHosts takes names, each with a port if its addresses have one.
func ParseHosts(typed []string) (Hosts, error) {
	var hosts Hosts
	for _, host := range typed {
		parsed, err := url.Parse("https://" + host)
		if err != nil || parsed.Host != host || strings.Contains(host, "*") {
			return nil, fmt.Errorf("%q is not a host such as cdn.example.com", host)
		}
		hosts = append(hosts, strings.ToLower(host))
	}
	return hosts, nil
}

// problemWith says why a URL may not be saved, or returns "".
func (h Hosts) problemWith(imageURL string) string {
	if _, ok := parseUploadURL(imageURL); ok {
		return ""
	}
	if _, ok := parseThumbnailURL(imageURL); ok {
		return "is a thumbnail's; give the image's own url"
	}
	parsed, err := url.Parse(imageURL)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.User != nil {
		return "is not one that uploadImage gave"
	}
	if !slices.Contains(h, strings.ToLower(parsed.Host)) {
		return "is not one that uploadImage gave, and its host is not in this site's --image-hosts"
	}
	return ""
}

var uploadName = regexp.MustCompile(`[0-9a-f]{32}-\d{1,5}x\d{1,5}\.(?:jpg|png|webp)`)

// UploadsIn returns the names of the uploads that the URLs lead to, each once. A name counts anywhere in a URL, since
// a CDN, a resizer or the bucket may serve the file under any address.
func UploadsIn(imageURLs ...string) (names []string) {
	for _, imageURL := range imageURLs {
		if decoded, err := url.PathUnescape(imageURL); err == nil && decoded != imageURL {
			names = append(names, UploadsIn(decoded)...)
		} else {
			names = append(names, uploadName.FindAllString(imageURL, -1)...)
		}
	}
	return lo.Uniq(names)
}
