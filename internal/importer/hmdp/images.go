package hmdp

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/tandian/tandian/internal/media"
)

func isWebURL(text string) bool {
	parsed, err := url.Parse(text)
	if err != nil || parsed.Hostname() == "" || media.CheckURLs("", []string{text}) != nil {
		return false
	}
	return parsed.Scheme == "http" || parsed.Scheme == "https"
}

// images reads a comma-joined list. A path becomes a full URL under --image-base, if that is given.
func (r *record) images(column string) (urls []string) {
	for url := range strings.SplitSeq(r.text(column), ",") {
		url = strings.TrimSpace(url)
		isPath := !strings.ContainsAny(url, `:\`) && !strings.HasPrefix(url, "//")
		full := url
		if isPath { // The stand-in host only serves to check the path.
			full = strings.TrimRight(cmp.Or(r.run.ImageBase, "https://old.invalid"), "/") + "/" + strings.TrimPrefix(url, "/")
		}
		switch {
		case url == "":
		case !isWebURL(full):
			r.remark("left the image %.60q, which is neither a path nor an http(s) URL", url)
		case isPath && r.run.ImageBase == "":
			r.run.keptPaths++
			urls = append(urls, url)
		default:
			urls = append(urls, full)
		}
	}
	return urls
}

// image is for a column with one URL, which may hold commas.
func (r *record) image(column string) *string {
	if url := strings.TrimSpace(r.text(column)); isWebURL(url) {
		return &url
	}
	if urls := r.images(column); len(urls) > 0 {
		return &urls[0]
	}
	return nil
}
