package media

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/ratelimit"
)

// MaxBytes is the largest upload.
const MaxBytes = 10 << 20

var uploads = ratelimit.Rule{Name: "uploads", What: "uploads", Count: 100, Per: time.Hour}

// Storage keeps files by name. A name always has the same content.
type Storage interface {
	Put(ctx context.Context, name, contentType string, content []byte) error
	// Open fails with fs.ErrNotExist for an unknown name.
	Open(ctx context.Context, name string) (io.ReadSeekCloser, error)
}

// Service is the feature.
type Service struct {
	storage Storage
	limiter *ratelimit.Limiter
	// pixels bounds the memory of all images being decoded at once.
	pixels *semaphore.Weighted
}

// New returns the feature.
func New(storage Storage, limiter *ratelimit.Limiter) *Service {
	return &Service{storage: storage, limiter: limiter, pixels: semaphore.NewWeighted(maxPixels)}
}

// Upload stores a clean copy of an image.
func (s *Service) Upload(ctx context.Context, by actor.Actor, file io.Reader) (*Image, error) {
	if err := by.RequireUser(); err != nil {
		return nil, err
	}
	if err := s.limiter.Take(ctx, uploads, fmt.Sprint(by.UserID), 1); err != nil {
		return nil, err
	}
	original, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(original) > MaxBytes {
		return nil, input.Refuse("file", "is larger than %d MB", MaxBytes>>20)
	}
	var clean bytes.Buffer
	size, extension, err := s.redraw(ctx, &clean, original)
	if err != nil {
		return nil, err
	}
	hash := sha256.Sum256(clean.Bytes())
	name := fmt.Sprintf("%x-%dx%d.%s", hash[:hashLength/2], size.X, size.Y, extension)
	if err := s.storage.Put(ctx, name, contentTypeOf(extension), clean.Bytes()); err != nil {
		return nil, err
	}
	return new(Describe(PathPrefix + name)), nil
}

// ServeHTTP serves the uploads under PathPrefix.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	wanted, ok := parseUploadURL(r.URL.Path)
	if !ok {
		http.NotFound(w, r)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Minute)
	defer cancel()
	file, err := s.storage.Open(ctx, wanted.name)
	if errors.Is(err, fs.ErrNotExist) {
		http.NotFound(w, r)
		return
	}
	if err != nil {
		http.Error(w, "the image store is unavailable", http.StatusServiceUnavailable)
		return
	}
	defer file.Close()
	w.Header().Set("Content-Type", wanted.contentType)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	w.Header().Set("ETag", `"`+wanted.name[:hashLength]+`"`)
	http.ServeContent(w, r, "", time.Time{}, file)
}
