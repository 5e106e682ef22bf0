package playground_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/api/playground"
)

func get(target, acceptEncoding string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, target, nil)
	request.Header.Set("Accept-Encoding", acceptEncoding)
	response := httptest.NewRecorder()
	playground.Handler(playground.Server{}).ServeHTTP(response, request)
	return response
}

func TestEveryFileThePageNamesIsEmbedded(t *testing.T) {
	t.Parallel()
	page := get("/", "")
	require.Equal(t, http.StatusOK, page.Code)
	assert.Contains(t, page.Header().Get("Content-Security-Policy"), "default-src 'self'")

	links := regexp.MustCompile(`(?:src|href)="([^"]+)"`).FindAllStringSubmatch(page.Body.String(), -1)
	require.NotEmpty(t, links)
	for _, link := range links {
		file := get("/"+link[1], "gzip")
		assert.Equal(t, http.StatusOK, file.Code, link[1])
		assert.NotEmpty(t, file.Header().Get("Content-Type"), link[1])
	}
}

func TestLibrariesAreGzippedOnlyForClientsThatAsk(t *testing.T) {
	t.Parallel()
	const react = "/playground/thirdparty/react-18.2.0.js"
	plain, packed := get(react, "identity"), get(react, "gzip, br")
	assert.Empty(t, plain.Header().Get("Content-Encoding"))
	assert.Contains(t, plain.Body.String(), "@license React")

	require.Equal(t, "gzip", packed.Header().Get("Content-Encoding"))
	reader, err := gzip.NewReader(packed.Body)
	require.NoError(t, err)
	unpacked, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, plain.Body.String(), string(unpacked))
}

func TestOtherPathsAreNotFound(t *testing.T) {
	t.Parallel()
	for _, target := range []string{"/nothing", "/playground/nothing.js", "/playground/thirdparty/nothing.js"} {
		assert.Equal(t, http.StatusNotFound, get(target, "gzip").Code, target)
	}
}
