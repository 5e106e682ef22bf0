package media

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tandian/tandian/internal/media/picture"
)

// thumbnailWidths are few, since anyone may ask for each of them. Deleting an image looks for these alone.
var thumbnailWidths = []int{160, 320, 640, 1280}

// thumbnailTimeout bounds the making of one, from reading the image to storing the result.
const thumbnailTimeout = 30 * time.Second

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
	// All who ask for one thumbnail wait in the same lane, so only the first has to make it.
	lane := s.lanes[crc32.ChecksumIEEE([]byte(t.name()))%uint32(len(s.lanes))]
	if err := lane.Acquire(ctx, 1); err != nil {
		return err
	}
	defer lane.Release(1)
	if made, err := s.isStored(ctx, t.name()); made || err != nil {
		return err
	}
	// Work that has begun is finished, or a client could have it done for ever by leaving just before the end.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), thumbnailTimeout)
	defer cancel()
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

func (s *Service) drawThumbnail(ctx context.Context, t thumbnail) (picture.File, error) {
	content, err := s.readStored(ctx, t.of.name)
	if err != nil {
		return picture.File{}, err
	}
	plan, err := picture.Thumbnail(content, t.width)
	if err != nil {
		return picture.File{}, errTooLargeToScale
	}
	if err := s.workers.Acquire(ctx, 1); err != nil {
		return picture.File{}, err
	}
	defer s.workers.Release(1)
	if err := s.memory.Acquire(ctx, plan.Memory); err != nil {
		return picture.File{}, err
	}
	defer s.memory.Release(plan.Memory)
	return plan.Draw(ctx)
}

func (s *Service) readStored(ctx context.Context, name string) ([]byte, error) {
	file, err := s.storage.Open(ctx, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	if size > picture.MaxStored {
		return nil, errTooLargeToScale
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	content := make([]byte, size)
	_, err = io.ReadFull(file, content)
	return content, err
}

func (s *Service) requireStored(ctx context.Context, name string) error {
	stored, err := s.isStored(ctx, name)
	if err == nil && !stored {
		return fs.ErrNotExist
	}
	return err
}
