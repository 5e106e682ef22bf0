package media

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/media/picture"
	"github.com/tandian/tandian/internal/platform/fair"
)

// thumbnailWidths are few, since anyone may ask for each of them. Deleting an image looks for these alone.
var thumbnailWidths = []int{160, 320, 640, 1280}

// thumbnailTimeout bounds the wait for a worker and the making of one.
const thumbnailTimeout = time.Minute

// errTooLargeToScale is for a stored image that is beyond the limits of an upload.
var errTooLargeToScale = errors.New("the image is too large to make a thumbnail of")

// ThumbnailURL is that of the narrowest thumbnail that is at least width wide, or else the image's own.
func (i Image) ThumbnailURL(width int) string {
	at, _ := slices.BinarySearch(thumbnailWidths, width)
	if i.Width == nil || at == len(thumbnailWidths) || thumbnailWidths[at] >= *i.Width {
		return i.URL
	}
	return PathPrefix + strconv.Itoa(thumbnailWidths[at]) + "/" + strings.TrimPrefix(i.URL, PathPrefix)
}

// thumbnail is a narrower copy of an upload, at /images/WIDTH/HASH-WxH.ext.
type thumbnail struct {
	of    upload
	width int
}

func parseThumbnailURL(imageURL string) (thumbnail, bool) {
	rest, isOurs := strings.CutPrefix(imageURL, PathPrefix)
	width, name, _ := strings.Cut(rest, "/")
	original, ok := parseUploadURL(PathPrefix + name)
	t := thumbnail{of: original, width: parseSide(width)}
	return t, isOurs && ok && slices.Contains(thumbnailWidths, t.width) && t.width < original.width
}

func (t thumbnail) name() string { return fmt.Sprintf("%s.%d.%s", t.of.name, t.width, t.extension()) }

func (t thumbnail) contentType() string { return contentTypeOf(t.extension()) }

// extension keeps transparency wherever the image may have it.
func (t thumbnail) extension() string {
	if strings.HasSuffix(t.of.name, ".jpg") {
		return "jpg"
	}
	return "png"
}

// makeThumbnail stores a thumbnail, or fails with fs.ErrNotExist if there is no such image.
func (s *Service) makeThumbnail(ctx context.Context, t thumbnail) error {
	if err := s.requireStored(ctx, t.of.name); err != nil {
		return err
	}
	_, err, _ := s.thumbnails.Do(t.name(), func() (any, error) {
		// Work that has begun is finished, or a client could have it done for ever by leaving just before the end.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), thumbnailTimeout)
		defer cancel()
		return nil, s.storeThumbnail(ctx, t)
	})
	return err
}

func (s *Service) storeThumbnail(ctx context.Context, t thumbnail) error {
	if made, err := s.isStored(ctx, t.name()); made || err != nil {
		return err
	}
	small, err := s.drawThumbnail(ctx, t)
	if err != nil {
		return err
	}
	err = s.storage.Put(ctx, t.name(), t.contentType(), small.Content)
	// A deletion removes the image first. If that is still there, any deletion has yet to look for this thumbnail.
	if err = errors.Join(err, s.requireStored(ctx, t.of.name)); err != nil {
		return errors.Join(err, s.storage.Delete(ctx, t.name()))
	}
	return nil
}

// drawThumbnail counts all thumbnails as one caller, so that an upload never waits behind a long queue of them.
func (s *Service) drawThumbnail(ctx context.Context, t thumbnail) (picture.File, error) {
	release, err := s.workers.Acquire(ctx, fair.Caller{}, 0)
	if err != nil {
		return picture.File{}, err
	}
	defer release()
	content, err := s.readStored(ctx, t.of.name)
	if err != nil {
		return picture.File{}, err
	}
	plan, err := picture.Thumbnail(content, t.width)
	if err != nil {
		return picture.File{}, errTooLargeToScale
	}
	return plan.Draw(ctx)
}

func (s *Service) readStored(ctx context.Context, name string) ([]byte, error) {
	file, err := s.storage.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, picture.MaxStored+1))
	if len(content) > picture.MaxStored {
		return nil, errTooLargeToScale
	}
	return content, err
}

func (s *Service) requireStored(ctx context.Context, name string) error {
	stored, err := s.isStored(ctx, name)
	if err == nil && !stored {
		return fs.ErrNotExist
	}
	return err
}
