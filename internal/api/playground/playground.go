// Package playground serves GraphiQL with a guided tour of the API. All that
// the page loads is embedded, so it works with no internet.
package playground

import (
	"compress/gzip"
	"embed"
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"path"
	"strings"
)

//go:embed page thirdparty/*.gz thirdparty/LICENSES.txt
var files embed.FS

// The page holds a bearer token, so it may talk to its own origin only.
// GraphiQL needs inline styles, and carries its fonts and icons as data URLs.
const contentSecurityPolicy = "default-src 'self'; style-src 'self' 'unsafe-inline'; " +
	"img-src 'self' data:; font-src data:; base-uri 'none'; frame-ancestors 'none'"

// Handler serves the page at / and /playground, and its files under /playground/, and answers
// 404 elsewhere. The page expects the API beside it, at graphql.
func Handler(server Server) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /playground/server.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "no-store")
		_ = json.NewEncoder(w).Encode(server) // It fails only when the client has left.
	})
	for _, pattern := range []string{"GET /{$}", "GET /playground"} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { serveFile(w, r, "page/index.html") })
	}
	mux.Handle("GET /playground/{$}", http.RedirectHandler("../playground", http.StatusFound))
	mux.HandleFunc("GET /playground/{name}", func(w http.ResponseWriter, r *http.Request) {
		serveFile(w, r, "page/"+r.PathValue("name"))
	})
	mux.HandleFunc("GET /playground/thirdparty/LICENSES.txt", func(w http.ResponseWriter, r *http.Request) {
		serveFile(w, r, "thirdparty/LICENSES.txt")
	})
	mux.HandleFunc("GET /playground/thirdparty/{name}", serveLibrary)
	return mux
}

func serveFile(w http.ResponseWriter, r *http.Request, name string) {
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, files, name)
}

// serveLibrary sends a file that is stored gzipped and named by its version.
func serveLibrary(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	stored, err := files.Open("thirdparty/" + name + ".gz")
	if err != nil {
		http.NotFound(w, r)
		return
	}
	defer func() { _ = stored.Close() }()

	var body io.Reader = stored
	if strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		w.Header().Set("Content-Encoding", "gzip")
	} else if body, err = gzip.NewReader(stored); err != nil {
		http.Error(w, "the embedded file is damaged", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", mime.TypeByExtension(path.Ext(name)))
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Add("Vary", "Accept-Encoding")
	_, _ = io.Copy(w, body) // It fails only when the client has left.
}
