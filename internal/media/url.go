// Package media takes image uploads, stores and serves them with their thumbnails, and deletes those that nothing
// uses. It also decides which image URLs the other features accept.
package media

import (
	"strconv"
	"strings"
)

const (
	// PathPrefix begins the URL of every upload: /images/HASH-WxH.ext.
	PathPrefix = "/images/"
	hashLength = 32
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
