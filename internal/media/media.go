package media

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"runtime"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"

	"github.com/tandian/tandian/internal/media/picture"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/outbox"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// maxWorkers bounds the decoded images that are in memory.
	maxWorkers = 4
	// maxUnstored bounds the bytes of the clean copies that wait for a slow store.
	maxUnstored = 4 * picture.MaxStored
)

// Storage keeps files by name. A name always has the same content.
type Storage interface {
	Put(ctx context.Context, name, contentType string, content []byte) error
	// PutStream is Put for content of unknown length.
	PutStream(ctx context.Context, name, contentType string, content io.Reader) error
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
	workers  *fair.Semaphore
	unstored *semaphore.Weighted
	// thumbnails has all who ask for one thumbnail share its making.
	thumbnails singleflight.Group
}

// New returns the feature.
func New(on feature.Platform, storage Storage, hosts Hosts) *Service {
	workers := min(max(1, runtime.GOMAXPROCS(0)/4), maxWorkers)
	s := &Service{
		db: on.DB, writer: on.Writer, storage: storage, limiter: on.Limiter, log: on.Log, hosts: hosts, columns: map[string]*Column{},
		maybeUnused: event.NewKind[candidate](on.Events), revoked: event.NewKind[revokedUse](on.Events),
		workers: fair.New(workers, workers), unstored: semaphore.NewWeighted(maxUnstored),
	}
	s.maybeUnused.OneByOne(event.Options{Name: "delete images", Workers: 2}, s.deleteIfUnused)
	s.revoked.OneByOne(event.Options{Name: "remove revoked images"}, s.removeRevoked)
	return s
}

// Hooks let go of a deleted account's uploads.
func (s *Service) Hooks() feature.Hooks {
	return feature.Hooks{People: []feature.PersonColumn{
		{Name: "image_holds.user_id", Erase: s.eraseHolds, Export: feature.Export{File: "unused-uploads", Fields: "name AS photo"}},
		{Name: "image_uses.user_id", Kept: "A use ends with the row that shows the image, and a shop's photo stays.", Withheld: "Each photo comes with the row that shows it."},
	}}
}

// Declares reports whether a feature has declared a column of images.
func (s *Service) Declares(name string) bool { return s.columns[name] != nil }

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
