// Package pages serves the app at /app/ and the console at /console/.
package pages

import (
	"crypto/rand"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"github.com/klauspost/compress/gzhttp"
	"github.com/samber/lo"

	"github.com/tandian/tandian/web"
)

// Preview is what a shared link shows. Image is a full URL.
type Preview struct{ Title, Text, Image string }

// Options describe the site.
type Options struct {
	SiteName string
	// ImageHosts are the other hosts from which a page may load pictures, in the form that a policy takes.
	ImageHosts []string
	// Preview describes a shop or a blog. It returns nothing for what a guest may not see.
	Preview func(r *http.Request, id string) Preview
}

//go:embed head.html
var headHTML string

var head = template.Must(template.New("").Parse(headHTML))

// Routes adds the routes of both.
func Routes(routes *http.ServeMux, options Options) {
	files := lo.Must(fs.Sub(web.Files, "dist"))
	routes.Handle("GET /app/assets/{name}", gzhttp.GzipHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A file's name holds its hash.
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
		http.ServeFileFS(w, r, files, "app/assets/"+r.PathValue("name"))
	})))
	routes.HandleFunc("GET /app/licences.md", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, "licences.md") })
	app := options.page(files, "app/index.html")
	for _, pattern := range []string{"/app/", "/app/shops/{id}", "/app/blogs/{id}"} {
		routes.Handle("GET "+pattern, app)
	}
	routes.Handle("GET /console/", options.page(files, "console/index.html"))
}

// page serves one HTML file for every screen, since the script does the routing.
func (o Options) page(files fs.FS, name string) http.HandlerFunc {
	before, after, _ := strings.Cut(string(lo.Must(fs.ReadFile(files, name))), "<title></title>")
	// The page holds a bearer token, so it runs only its own scripts and talks only to its own origin. The nonce is for
	// the component library's styles.
	policy := "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'nonce-%s'; " +
		"base-uri 'none'; form-action 'self'; frame-ancestors 'none'; img-src 'self' data: blob: %s"
	return func(w http.ResponseWriter, r *http.Request) {
		var preview Preview
		if id := r.PathValue("id"); id != "" {
			preview = o.Preview(r, id)
		}
		nonce := rand.Text()
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", fmt.Sprintf(policy, nonce, strings.Join(o.ImageHosts, " ")))
		w.Header().Set("Referrer-Policy", "strict-origin-when-cross-origin")
		w.Header().Set("Cache-Control", "no-cache")
		// These fail only when the client has left.
		_, _ = io.WriteString(w, before)
		_ = head.Execute(w, struct {
			Preview
			Site, Nonce string
		}{preview, o.SiteName, nonce})
		_, _ = io.WriteString(w, after)
	}
}
