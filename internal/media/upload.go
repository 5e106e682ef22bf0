package media

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"
	"time"

	"github.com/tandian/tandian/internal/media/picture"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/ratelimit"
)

// MaxBytes is the largest upload.
const MaxBytes = 10 << 20

// slowPenalty is the megapixels that could have been redrawn while a slow file ran out of time, roughly.
const slowPenalty = 400

var (
	uploads    = ratelimit.Declare(ratelimit.Rule{Name: "uploads", What: "uploads", Count: 100, Per: time.Hour})
	megapixels = ratelimit.Declare(ratelimit.Rule{Name: "upload-megapixels", What: "large uploads", Count: 1250, Per: time.Hour})

	errBusy = fault.New(fault.Unavailable, "too many uploads are waiting; try again")
)

// Upload stores a clean copy of an image. The file is not read until a worker is free for it.
func (s *Service) Upload(ctx context.Context, by actor.Actor, file io.Reader) (*Image, error) {
	if err := by.RequireActive(); err != nil {
		return nil, err
	}
	user := strconv.FormatInt(by.UserID, 10)
	giveBack, err := s.limiter.Reserve(ctx, uploads.For(user, 1))
	if err != nil {
		return nil, err
	}
	if s.workers.Acquire(ctx, 1) != nil {
		giveBack()
		return nil, errBusy
	}
	freeWorker := sync.OnceFunc(func() { s.workers.Release(1) })
	defer freeWorker()

	original, err := read(file)
	if err != nil {
		return nil, err
	}
	if err := s.limiter.Take(ctx, megapixels, user, original.Megapixels()); err != nil {
		giveBack()
		return nil, err
	}
	// The reservation outlasts the worker's turn, so that copies waiting for a slow store are bounded too.
	if s.memory.Acquire(ctx, original.Memory) != nil {
		return nil, errBusy
	}
	defer s.memory.Release(original.Memory)
	clean, err := original.Draw(ctx)
	freeWorker()
	if errors.Is(err, picture.ErrTooSlow) {
		s.limiter.Charge(ctx, megapixels, user, slowPenalty)
	}
	if err != nil {
		return nil, err
	}
	return s.store(ctx, by.UserID, clean)
}

func read(file io.Reader) (*picture.Plan, error) {
	content, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading an upload: %w", err)
	}
	if len(content) > MaxBytes {
		return nil, input.Refuse("file", "is larger than %d MB", MaxBytes>>20)
	}
	return picture.Clean(content)
}

// store holds the image before it writes the file, so that a crash between the two leaves no file behind.
func (s *Service) store(ctx context.Context, userID int64, clean picture.File) (*Image, error) {
	hash := sha256.Sum256(clean.Content)
	name := fmt.Sprintf("%x-%dx%d.%s", hash[:hashLength/2], clean.Size.X, clean.Size.Y, clean.Extension)
	if err := s.hold(ctx, userID, name); err != nil {
		return nil, fmt.Errorf("recording an upload: %w", err)
	}
	if err := s.storage.Put(ctx, name, contentTypeOf(clean.Extension), clean.Content); err != nil {
		return nil, fmt.Errorf("storing an image: %w", err)
	}
	if err := s.confirmHold(ctx, userID, name); err != nil {
		return nil, fmt.Errorf("recording an upload: %w", err)
	}
	return new(Describe(PathPrefix + name)), nil
}
