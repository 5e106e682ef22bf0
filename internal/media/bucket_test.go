package media_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/testkit"
)

// TestMain makes the stand-in the proxy for every name, since a bucket's own host needs a name and no DNS has it.
// Requests to loopback go through no proxy.
func TestMain(m *testing.M) {
	proxy := httptest.NewServer(&strictService{})
	defer proxy.Close()
	for name, value := range map[string]string{"HTTP_PROXY": proxy.URL, "NO_PROXY": "localhost"} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// strictService has the bucket "photos" at two hosts, each of which takes one style of address. It answers 404 to
// deleting a key that is missing.
type strictService struct{ objects sync.Map }

func (s *strictService) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	refuse := func(status int, code string) {
		w.WriteHeader(status)
		_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
	}
	key := r.Host + r.URL.Path
	bucket := key[:strings.LastIndex(key, "/")+1]
	if bucket != "photos.by-host.invalid/" && bucket != "by-path.invalid/photos/" {
		refuse(http.StatusForbidden, "AccessDenied")
		return
	}
	content, exists := s.objects.Load(key)
	switch {
	case key == bucket:
	case r.Method == http.MethodPut:
		// Over plain HTTP, the client signs the body in chunks.
		body, _ := io.ReadAll(httputil.NewChunkedReader(r.Body))
		s.objects.Store(key, body)
	case !exists:
		refuse(http.StatusNotFound, "NoSuchKey")
	case r.Method == http.MethodDelete:
		s.objects.Delete(key)
		w.WriteHeader(http.StatusNoContent)
	default:
		http.ServeContent(w, r, "", time.Unix(1, 0), bytes.NewReader(content.([]byte)))
	}
}

func TestABucketMayTakeOneStyleOfAddressAndRefuseToDeleteAMissingKey(t *testing.T) {
	t.Parallel()
	for _, host := range []string{"by-host.invalid", "by-path.invalid"} {
		site := testkit.Start(t, func(s *testkit.Settings) { s.S3URL = "http://key:secret@" + host + "/photos?region=local" })
		ann := site.User(1)
		url := upload(t, ann, stripe(t, 1))
		blog := publish(ann, url)
		// The narrower thumbnail is never made, and is deleted first.
		wider := thumbnailOf(url, "320")
		assert.Equal(t, 320, fetchPicture(t, ann, wider).Bounds().Dx())
		ann.Must("deleteBlog(id:?)", "", blog)
		assert.Empty(t, served(t, site, url, wider))
	}
}
