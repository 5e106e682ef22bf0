package media

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"runtime"

	"golang.org/x/sync/semaphore"

	"github.com/tandian/tandian/internal/media/picture"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/store"
)

// maxWorkers bounds the originals and clean copies that are in memory beside the decoded images.
const maxWorkers = 4

// Storage keeps files by name. A name always has the same content.
type Storage interface {
	Put(ctx context.Context, name, contentType string, content []byte) error
	// Open fails with fs.ErrNotExist for an unknown name.
	Open(ctx context.Context, name string) (io.ReadSeekCloser, error)
	// Delete succeeds for an unknown name too.
	Delete(ctx context.Context, name string) error
}

// Service is the feature.
type Service struct {
	db      *store.DB
	writer  *outbox.Writer
	storage Storage
	limiter *ratelimit.Limiter
	log     *slog.Logger
	hosts   Hosts
	columns map[string]*Column
	// maybeUnused asks for an image to be deleted, unless something keeps it.
	maybeUnused *event.Kind[candidate]
	revoked     *event.Kind[revokedUse]
	// workers keeps redrawing to a quarter of the cores, or to one.
	workers *semaphore.Weighted
	// lanes queue the thumbnails that are not made yet. Only the first in each lane competes for a worker, so an upload
	// never waits behind a long queue of them.
	lanes []*semaphore.Weighted
	// memory counts the bytes of decoded images.
	memory *semaphore.Weighted
}

// New returns the feature.
func New(db *store.DB, writer *outbox.Writer, events *event.Queue, storage Storage, hosts Hosts,
	limiter *ratelimit.Limiter, log *slog.Logger,
) *Service {
	workers := min(max(1, runtime.GOMAXPROCS(0)/4), maxWorkers)
	s := &Service{
		db: db, writer: writer, storage: storage, limiter: limiter, log: log, hosts: hosts, columns: map[string]*Column{},
		maybeUnused: event.NewKind[candidate](events), revoked: event.NewKind[revokedUse](events),
		workers: semaphore.NewWeighted(int64(workers)), memory: semaphore.NewWeighted(picture.MaxMemory),
	}
	for range workers {
		s.lanes = append(s.lanes, semaphore.NewWeighted(1))
	}
	s.maybeUnused.OneByOne(event.Options{Name: "delete images", Workers: 2}, s.deleteIfUnused)
	s.revoked.OneByOne(event.Options{Name: "remove revoked images"}, s.removeRevoked)
	return s
}

func (s *Service) isStored(ctx context.Context, name string) (bool, error) {
	file, err := s.storage.Open(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return true, file.Close()
}
