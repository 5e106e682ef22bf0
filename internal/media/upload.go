package media

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"strconv"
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

// Upload stores a clean copy of an image.
func (s *Service) Upload(ctx context.Context, by actor.Actor, file io.ReadSeeker) (*Image, error) {
	if err := by.RequireActive(); err != nil {
		return nil, err
	}
	clean, err := s.redraw(ctx, by, file)
	if err != nil {
		return nil, err
	}
	size := int64(len(clean.Content))
	if !s.unstored.TryAcquire(size) {
		return nil, errBusy
	}
	defer s.unstored.Release(size)
	return s.store(ctx, by.UserID, clean)
}

// redraw reads only the file's header until a worker is free for it.
func (s *Service) redraw(ctx context.Context, by actor.Actor, file io.ReadSeeker) (picture.File, error) {
	user := strconv.FormatInt(by.UserID, 10)
	giveBack, err := s.limiter.Reserve(ctx, uploads.For(user, 1))
	if err != nil {
		return picture.File{}, err
	}
	release, err := s.workers.Acquire(ctx, by.Caller(), picture.Estimate(file))
	if err != nil {
		giveBack()
		return picture.File{}, errBusy
	}
	defer release()

	original, err := read(file)
	if err != nil {
		return picture.File{}, err
	}
	if err := s.limiter.Take(ctx, megapixels, user, original.Megapixels()); err != nil {
		giveBack()
		return picture.File{}, err
	}
	clean, err := original.Draw(ctx)
	if errors.Is(err, picture.ErrTooSlow) {
		s.limiter.Charge(ctx, megapixels, user, slowPenalty)
	}
	return clean, err
}

func read(file io.ReadSeeker) (*picture.Plan, error) {
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, fmt.Errorf("reading an upload: %w", err)
	}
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
