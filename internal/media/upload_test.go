package media_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/actor"
	"github.com/tandian/tandian/internal/platform/event"
	"github.com/tandian/tandian/internal/platform/feature"
	"github.com/tandian/tandian/internal/platform/ratelimit"
	"github.com/tandian/tandian/internal/testkit"
)

func TestEveryEXIFOrientationIsUndone(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t).User(1)
	canvas := image.NewGray(image.Rect(0, 0, 32, 16))
	draw.Draw(canvas, image.Rect(0, 0, 16, 8), image.White, image.Point{}, draw.Src)
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, canvas, nil))
	sideways := sidewaysPhoto(t)
	exifEnd := bytes.Index(sideways, []byte(whereTaken)) + len(whereTaken)
	const orientationAt = 31

	// The white quarter is stored at the top left.
	for orientation, white := range map[byte]image.Point{
		1: {8, 4}, 2: {24, 4}, 3: {24, 12}, 4: {8, 12}, 5: {4, 8}, 6: {12, 8}, 7: {12, 24}, 8: {4, 24},
	} {
		photo := append(bytes.Clone(sideways[:exifEnd]), file.Bytes()[2:]...)
		photo[orientationAt] = orientation
		url := person.Upload(photo).Payload().Get("image.url").Str
		upright, err := jpeg.Decode(strings.NewReader(person.Fetch(url).Body))
		require.NoError(t, err)
		assert.Equal(t, orientation >= 5, upright.Bounds().Dy() == 32, orientation)
		assert.InDelta(t, 255, color.GrayModel.Convert(upright.At(white.X, white.Y)).(color.Gray).Y, 10, orientation)
	}
}

// These files claim a size and hold almost no pixels. One that is within the limits is therefore found to be damaged.
func TestAnImageIsJudgedByTheMemoryThatItWouldTake(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t).User(1)
	deepPNG := func(interlace byte) []byte {
		file := asPNG(t)
		binary.BigEndian.PutUint64(file[16:], 4000<<32|4000)
		file[24], file[28] = 16, interlace
		binary.BigEndian.PutUint32(file[29:], crc32.ChecksumIEEE(file[12:29]))
		return file
	}
	largeJPEG := func(frame, sampling byte) []byte {
		var file bytes.Buffer
		require.NoError(t, jpeg.Encode(&file, image.NewRGBA(image.Rect(0, 0, 8, 8)), nil))
		header := file.Bytes()[max(0, bytes.Index(file.Bytes(), []byte{0xFF, 0xC0})):]
		binary.BigEndian.PutUint32(header[5:], 4000<<16|6000)
		header[1], header[11] = frame, sampling
		return file.Bytes()
	}
	assert.Contains(t, person.Upload(deepPNG(0)).Body, "damaged")
	assert.Contains(t, person.Upload(deepPNG(1)).Body, "244 MB to decode")
	assert.Contains(t, person.Upload(largeJPEG(0xC0, 0x11)).Body, "damaged")
	assert.Contains(t, person.Upload(largeJPEG(0xC2, 0x22)).Body, "damaged")
	assert.Contains(t, person.Upload(largeJPEG(0xC2, 0x11)).Body, "343 MB to decode")
}

func TestTheAllowanceIsSpentBySize(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t, func(s *testkit.Settings) {
		s.RateLimits, s.RateLimit = true, []string{"upload-megapixels=5/24h"}
	}).User(1)
	var large bytes.Buffer
	require.NoError(t, png.Encode(&large, image.NewGray(image.Rect(0, 0, 2000, 1500))))
	assert.Empty(t, person.Upload(large.Bytes()).Code())
	assert.Equal(t, "RATE_LIMITED", person.Upload(large.Bytes()).Code())
	assert.Empty(t, person.Upload(asPNG(t)).Code())
}

func TestManyUploadsOfOneUserAllGetTheirTurn(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	person, file := site.User(1), asPNG(t)
	testkit.AtOnce(30, func(int) { assert.Empty(t, person.Upload(file).Code()) })
	assert.Equal(t, "UNAUTHENTICATED", site.Guest().Upload(file).Code())
}

// stalledFile has an empty header. It counts those who go on to read the whole file, and holds them until ctx ends.
type stalledFile struct {
	ctx     context.Context
	readers atomic.Int32
}

func (f *stalledFile) Read([]byte) (int, error) { return 0, io.EOF }

func (f *stalledFile) Seek(int64, int) (int64, error) {
	f.readers.Add(1)
	<-f.ctx.Done()
	return 0, nil
}

func newService(storage media.Storage, log io.Writer) *media.Service {
	logger := slog.New(slog.NewTextHandler(log, nil))
	return media.New(feature.Platform{Events: event.NewQueue(nil), Limiter: ratelimit.New(nil, logger, false, nil), Log: logger}, storage, nil)
}

func TestAFileIsNotReadBeforeItsTurn(t *testing.T) {
	t.Parallel()
	service := newService(media.Folder(t.TempDir()), io.Discard)
	ctx, cancel := context.WithCancel(t.Context())
	file := &stalledFile{ctx: ctx}
	var begun atomic.Int32
	testkit.AtOnce(91, func(i int) {
		if i == 90 {
			defer cancel()
			testkit.Eventually(t, "a reader", func() bool { return begun.Load() == 90 && file.readers.Load() > 0 })
			return
		}
		begun.Add(1)
		_, err := service.Upload(ctx, actor.Actor{UserID: 1}, file)
		assert.Error(t, err)
	})
	assert.LessOrEqual(t, file.readers.Load(), int32(4))
}

// brokenStorage opens files that fail when they are read.
type brokenStorage struct {
	media.Folder
	*strings.Reader
}

func (b brokenStorage) Open(context.Context, string) (io.ReadSeekCloser, error) { return b, nil }
func (brokenStorage) Read([]byte) (int, error)                                  { return 0, errors.New("connection reset") }
func (brokenStorage) Close() error                                              { return nil }

func TestAFailedReadOfTheStoreIsLogged(t *testing.T) {
	t.Parallel()
	for cause, storage := range map[string]media.Storage{
		"connection reset": brokenStorage{Reader: strings.NewReader("image")},
		"not a directory":  media.Folder("upload_test.go"),
	} {
		var log strings.Builder
		request := httptest.NewRequest(http.MethodGet, media.PathPrefix+strings.Repeat("a", 32)+"-1x1.png", nil)
		newService(storage, &log).ServeHTTP(httptest.NewRecorder(), request)
		assert.Contains(t, log.String(), cause)
	}
}

func TestASmallAvatarDoesNotWaitForAllOfTheLargePhotos(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, testkit.OneInstance)
	var large bytes.Buffer
	require.NoError(t, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&large, image.NewGray16(image.Rect(0, 0, 2000, 2000))))
	people := site.Users(21)
	var done atomic.Int32
	testkit.AtOnce(len(people), func(i int) {
		if i > 0 {
			assert.Empty(t, people[i].Upload(large.Bytes()).Code())
			done.Add(1)
			return
		}
		testkit.Eventually(t, "the first photo", func() bool { return done.Load() > 0 })
		people[i].UploadPixel()
		assert.Less(t, done.Load(), int32(len(people)-1))
	})
}
