package media

import (
	"context"
	"io"
	"log/slog"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/tandian/tandian/internal/platform/ratelimit"
)

// maxWorkers bounds the originals and clean copies that are in memory beside the decoded images.
const maxWorkers = 4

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
	log     *slog.Logger
	// workers keeps redrawing to a quarter of the cores, or to one.
	workers *semaphore.Weighted
	// memory counts the bytes of decoded images.
	memory *semaphore.Weighted
}

// New returns the feature.
func New(storage Storage, limiter *ratelimit.Limiter, log *slog.Logger) *Service {
	workers := min(max(1, runtime.GOMAXPROCS(0)/4), maxWorkers)
	return &Service{
		storage: storage, limiter: limiter, log: log,
		workers: semaphore.NewWeighted(int64(workers)), memory: semaphore.NewWeighted(maxDecoded),
	}
}
