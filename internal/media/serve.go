package media

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"time"
)

// cacheControl lets a deleted image outlive its file by a minute in a CDN, and by an hour in a browser that has shown
// it. After that they ask again, and the ETag saves sending it twice.
const cacheControl = "public, max-age=3600, s-maxage=60"

// ServeHTTP serves the uploads and their thumbnails under PathPrefix.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A missing image comes back if it is uploaded again.
	w.Header().Set("Cache-Control", "no-store")
	wanted, isUpload := parseUploadURL(r.URL.Path)
	small, isThumbnail := parseThumbnailURL(r.URL.Path)
	if !isUpload && !isThumbnail {
		http.NotFound(w, r)
		return
	}
	name, contentType := wanted.name, wanted.contentType
	if isThumbnail {
		name, contentType = small.name(), small.contentType()
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
	defer cancel()
	logFailure := func(err error) {
		if clientLeft := r.Context().Err() != nil; err != nil && !errors.Is(err, io.EOF) && !clientLeft {
			s.log.Warn("an image could not be read", "image", name, "cause", err.Error())
		}
	}
	file, err := s.storage.Open(ctx, name)
	if isThumbnail && errors.Is(err, fs.ErrNotExist) {
		if err = s.makeThumbnail(ctx, small); err == nil {
			file, err = s.storage.Open(ctx, name)
		}
	}
	if errors.Is(err, errTooLargeToScale) {
		http.Redirect(w, r, PathPrefix+small.of.name, http.StatusFound)
		return
	}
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
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", cacheControl)
	w.Header().Set("ETag", `"`+name[:hashLength]+`"`)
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
