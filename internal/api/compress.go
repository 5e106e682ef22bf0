package api

import (
	"bytes"
	"net/http"

	"github.com/klauspost/compress/gzhttp"
	"github.com/klauspost/compress/gzip"
	"github.com/samber/lo"
)

var compressing = lo.Must(gzhttp.NewWrapper(gzhttp.CompressionLevel(gzip.BestSpeed)))

// compress returns body in an encoding that the request accepts, and names it in header. It works in memory, in room, so
// that a client that reads slowly ties up no compressor.
func compress(r *http.Request, header http.Header, body []byte, room *buffer) []byte {
	if len(body) < gzhttp.DefaultMinSize || r.Header.Get("Accept-Encoding") == "" {
		return body
	}
	out := &bufferedResponse{bytes.NewBuffer(room.bytes), header}
	compressing(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write(body) // a buffer takes everything
	}))(out, r)
	return room.keep(out.Bytes())
}

// bufferedResponse is an http.ResponseWriter that sends nothing.
type bufferedResponse struct {
	*bytes.Buffer
	header http.Header
}

func (b *bufferedResponse) Header() http.Header { return b.header }
func (b *bufferedResponse) WriteHeader(int)     {}
