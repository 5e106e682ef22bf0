package media

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"time"
)

// ServeHTTP serves the uploads under PathPrefix.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	wanted, ok := parseUploadURL(r.URL.Path)
	if !ok {
		http.NotFound(w, r)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
	defer cancel()
	logFailure := func(err error) {
		if clientLeft := r.Context().Err() != nil; err != nil && !errors.Is(err, io.EOF) && !clientLeft {
			s.log.Warn("an image could not be read", "image", wanted.name, "cause", err.Error())
		}
	}
	file, err := s.storage.Open(ctx, wanted.name)
	if errors.Is(err, fs.ErrNotExist) {
		http.NotFound(w, r)
		return
	}
	if err != nil {
		logFailure(err)
		http.Error(w, "the image store is unavailable", http.StatusServiceUnavailable)
		return
	}
	defer file.Close()
	w.Header().Set("Content-Type", wanted.contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("ETag", `"`+wanted.name[:hashLength]+`"`)
	http.ServeContent(w, r, "", time.Time{}, watchedFile{file, logFailure})
}

// watchedFile reports the errors that http.ServeContent would swallow.
type watchedFile struct {
	file   io.ReadSeeker
	report func(error)
}

func (f watchedFile) Read(buffer []byte) (int, error) {
	n, err := f.file.Read(buffer)
	f.report(err)
	return n, err
}

func (f watchedFile) Seek(offset int64, whence int) (int64, error) {
	position, err := f.file.Seek(offset, whence)
	f.report(err)
	return position, err
}
