// Package media takes image uploads, stores and serves them with their thumbnails, and deletes those that nothing
// uses. It also decides which image URLs the other features accept.
package media

import (
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	// PathPrefix begins the URL of every upload: /images/HASH-WxH.ext.
	PathPrefix = "/images/"
	// MaxImages is the most that a blog or a shop may have.
	MaxImages = 9

	maxURLLength = 1000
	hashLength   = 32
)

// Image is a picture's address. Its size is known for uploads only.
type Image struct {
	URL           string
	Width, Height *int
}

// Describe reads an upload's size from its URL, with no look-up.
func Describe(imageURL string) Image {
	upload, ok := parseUploadURL(imageURL)
	if !ok {
		return Image{URL: imageURL}
	}
	size := [2]int{upload.width, upload.height}
	return Image{URL: imageURL, Width: &size[0], Height: &size[1]}
}

// CheckOptionalURL refuses, blaming the argument at path, a URL that is not an upload's,
// http(s), or a path on the app's own site. Clients put these URLs into pages, where
// javascript: and data: would run.
func CheckOptionalURL(path string, imageURL *string) error {
	if imageURL == nil {
		return nil
	}
	if problem := urlProblem(*imageURL); problem != "" {
		return fault.Refuse(fault.Invalid, path, "the image URL %s", problem)
	}
	return nil
}

// CheckURLs is CheckOptionalURL for a list of at most MaxImages.
func CheckURLs(path string, imageURLs []string) error {
	if len(imageURLs) > MaxImages {
		return fault.Refuse(fault.Invalid, path, "at most %d images are allowed, not %d", MaxImages, len(imageURLs))
	}
	for i, imageURL := range imageURLs {
		if problem := urlProblem(imageURL); problem != "" {
			return fault.Refuse(fault.Invalid, path, "the URL of image %d %s", i+1, problem)
		}
	}
	return nil
}

func urlProblem(imageURL string) string {
	if _, ok := parseUploadURL(imageURL); ok {
		return ""
	}
	if _, ok := parseThumbnailURL(imageURL); ok {
		return "is a thumbnail's; give the image's own url"
	}
	if utf8.RuneCountInString(imageURL) > maxURLLength {
		return "is longer than " + strconv.Itoa(maxURLLength) + " characters"
	}
	if !utf8.ValidString(imageURL) || strings.ContainsFunc(imageURL, unicode.IsControl) {
		return "contains a control character"
	}
	parsed, err := url.Parse(imageURL)
	if err != nil || !isWebAddress(parsed) && !isSitePath(imageURL, parsed) {
		return "must come from uploadImage, or be a full http:// or https:// address or a path such as /imgs/a.jpg"
	}
	return ""
}

func isWebAddress(parsed *url.URL) bool {
	return (parsed.Scheme == "http" || parsed.Scheme == "https") && parsed.Hostname() != ""
}

// sitePath is a path with a folder that does not look like a host's name. Browsers read
// //host and /\host as another site, and skip spaces before them.
var sitePath = regexp.MustCompile(`^[\w-]*/[^/\\:][^\\:]*$`)

// isSitePath accepts the paths that shops, blogs and profiles imported from hmdp have, so that a
// client can save back what it read. Under PathPrefix, only an upload's URL is valid. Nor may
// another path lead to an upload, since that would not be found as a use of it.
func isSitePath(imageURL string, parsed *url.URL) bool {
	segments := strings.Split(parsed.Path, "/")
	hasDots := slices.Contains(segments, ".") || slices.Contains(segments, "..")
	isOurs := strings.HasPrefix(parsed.Path, PathPrefix) || uploadPath.MatchString("/"+parsed.Path)
	return sitePath.MatchString(imageURL) && !hasDots && !isOurs
}

// upload is what a stored file's name says about it.
type upload struct {
	name          string
	width, height int
	contentType   string
}

// parseUploadURL runs for every image in every answer, so it does not allocate.
func parseUploadURL(imageURL string) (upload, bool) {
	name, ok := strings.CutPrefix(imageURL, PathPrefix)
	if !ok {
		return upload{}, false
	}
	hash, rest, _ := strings.Cut(name, "-")
	width, rest, _ := strings.Cut(rest, "x")
	height, extension, _ := strings.Cut(rest, ".")
	u := upload{name: name, width: parseSide(width), height: parseSide(height), contentType: contentTypeOf(extension)}
	isHash := len(hash) == hashLength && strings.Trim(hash, "0123456789abcdef") == ""
	return u, isHash && u.width > 0 && u.height > 0 && u.contentType != ""
}

// parseSide returns 0 for anything but a plain number of pixels.
func parseSide(digits string) int {
	side, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || digits[0] == '0' {
		return 0
	}
	return int(side)
}

func contentTypeOf(extension string) string {
	switch extension {
	case "jpg":
		return "image/jpeg"
	case "png":
		return "image/png"
	case "webp":
		return "image/webp"
	}
	return ""
}
