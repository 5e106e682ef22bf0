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

	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/ratelimit"
)

// MaxBytes is the largest upload.
const MaxBytes = 10 << 20

// slowPenalty is the megapixels that could have been redrawn in decodeTimeout, roughly.
const slowPenalty = 400

var (
	uploads    = ratelimit.Declare(ratelimit.Rule{Name: "uploads", What: "uploads", Count: 100, Per: time.Hour})
	megapixels = ratelimit.Declare(ratelimit.Rule{Name: "upload-megapixels", What: "large uploads", Count: 1250, Per: time.Hour})

	errBusy = fault.New(fault.Unavailable, "too many uploads are waiting; try again")
)

// Upload stores a clean copy of an image. The file is not read until a worker is free for it.
func (s *Service) Upload(ctx context.Context, by actor.Actor, file io.Reader) (*Image, error) {
	if err := by.RequireUser(); err != nil {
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
	if err := s.limiter.Take(ctx, megapixels, user, original.megapixels()); err != nil {
		giveBack()
		return nil, err
	}
	// The reservation outlasts the worker's turn, so that copies waiting for a slow store are bounded too.
	if s.memory.Acquire(ctx, original.memory) != nil {
		return nil, errBusy
	}
	defer s.memory.Release(original.memory)
	clean, err := original.redraw(ctx)
	freeWorker()
	if errors.Is(err, errTooSlow) {
		s.limiter.Charge(ctx, megapixels, user, slowPenalty)
	}
	if err != nil {
		return nil, err
	}
	return s.store(ctx, clean)
}

func read(file io.Reader) (source, error) {
	content, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return source{}, fmt.Errorf("reading an upload: %w", err)
	}
	if len(content) > MaxBytes {
		return source{}, input.Refuse("file", "is larger than %d MB", MaxBytes>>20)
	}
	return inspect(content)
}

// megapixels is what an image costs of the allowance. A megabyte of file is about as much work as a megapixel.
func (s source) megapixels() int { return max(1, s.pixels/1_000_000, len(s.content)>>20) }

func (s *Service) store(ctx context.Context, clean *redrawn) (*Image, error) {
	hash := sha256.Sum256(clean.content.Bytes())
	name := fmt.Sprintf("%x-%dx%d.%s", hash[:hashLength/2], clean.size.X, clean.size.Y, clean.extension)
	if err := s.storage.Put(ctx, name, contentTypeOf(clean.extension), clean.content.Bytes()); err != nil {
		return nil, fmt.Errorf("storing an image: %w", err)
	}
	return new(Describe(PathPrefix + name)), nil
}
