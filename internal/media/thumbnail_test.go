package media_test

import (
	"context"
	"fmt"
	"image"
	"image/color"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/testkit"
)

func fetchPicture(t *testing.T, by *testkit.Client, url string) image.Image {
	t.Helper()
	pixels, _, err := image.Decode(strings.NewReader(by.Fetch(url).Body))
	require.NoError(t, err)
	return pixels
}

func TestAThumbnailHasTheNextStockedWidthAndIsNeverEnlarged(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, withHosts)
	ann, guest := site.User(1), site.Guest()
	url := upload(t, ann, stripe(t, 100))
	const outside = "https://photos.example/a.jpg"
	blog := publish(ann, url, outside)
	for asked, size := range map[int]image.Point{-1: {160, 40}, 160: {160, 40}, 161: {320, 80}, 321: {400, 100}, 9999: {400, 100}} {
		urls := testkit.Strings(guest.Get("blog(id:?){images{thumbnailUrl(width:?)}}", blog, asked).Get("images.#.thumbnailUrl"))
		assert.Equal(t, size, fetchPicture(t, guest, urls[0]).Bounds().Size(), asked)
		assert.Equal(t, outside, urls[1])
	}
	for _, width := range []string{"100", "0160", "640"} {
		assert.Equal(t, http.StatusNotFound, guest.Fetch(thumbnailOf(url, width)).Status, width)
	}
	assert.Len(t, storedFiles(t, imageFolder(site)), 3)
	assert.Contains(t, ann.Try(publishCall, "", []string{thumbnailOf(url, "160")}).Body, "is a thumbnail's")
	assert.Equal(t, "INVALID", ann.Try(publishCall, "", []string{"/static" + url}).Code())
}

// watchedFolder calls beforePut for each file that it is given.
type watchedFolder struct {
	media.Folder
	beforePut func()
}

func (f watchedFolder) Put(ctx context.Context, name, contentType string, content []byte) error {
	f.beforePut()
	return f.Folder.Put(ctx, name, contentType, content)
}

func TestAThumbnailIsMadeOnceAndDoesNotOutliveItsImage(t *testing.T) {
	t.Parallel()
	folder, name := t.TempDir(), strings.Repeat("a", 32)+"-400x9.png"
	require.NoError(t, os.WriteFile(filepath.Join(folder, name), stripe(t, 9), 0o600))
	get := func(service *media.Service, width int) int {
		answer := httptest.NewRecorder()
		service.ServeHTTP(answer, httptest.NewRequest(http.MethodGet, fmt.Sprintf("/images/%d/%s", width, name), nil))
		return answer.Code
	}
	var made atomic.Int32
	counting := newService(watchedFolder{media.Folder(folder), func() { made.Add(1) }}, io.Discard)
	testkit.AtOnce(20, func(int) { assert.Equal(t, http.StatusOK, get(counting, 160)) })
	assert.EqualValues(t, 1, made.Load())

	deleting := newService(watchedFolder{media.Folder(folder), func() { assert.NoError(t, os.RemoveAll(folder)) }}, io.Discard)
	assert.Equal(t, http.StatusNotFound, get(deleting, 320))
	assert.Empty(t, storedFiles(t, folder))
}

func TestPhotosFromRealProgramsKeepTheirColours(t *testing.T) {
	t.Parallel()
	ann := testkit.Start(t).User(1)
	bars := [][]uint8{{0, 0, 0}, {255, 255, 255}, {255, 0, 0}, {0, 160, 0}, {128, 128, 128}}
	for name, colours := range map[string][][]uint8{
		"adobe-rgb-red.jpg": {{232, 57, 45}}, "no-end-marker.jpg": {{125, 80, 134}},
		"display-p3.jpg": bars, "lossy.webp": bars, "progressive-with-restarts.jpg": bars,
	} {
		file, err := os.ReadFile(testkit.SharedFile(t, "cases/"+name))
		require.NoError(t, err)
		pixels := fetchPicture(t, ann, upload(t, ann, file))
		size := pixels.Bounds().Size()
		for i, want := range colours {
			got := color.RGBAModel.Convert(pixels.At(size.X*(2*i+1)/(2*len(colours)), size.Y/2)).(color.RGBA)
			assert.InDeltaSlice(t, want, []uint8{got.R, got.G, got.B}, 3, "%s, bar %d", name, i+1)
		}
	}
}

func TestAVeryLargePhotoIsHalved(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	file, err := os.ReadFile(testkit.SharedFile(t, "cases/48-megapixels.jpg"))
	require.NoError(t, err)
	answer := testkit.Start(t).User(1).Upload(file)
	assert.Equal(t, `[4032,3024]`, answer.Payload().Get("image.[width,height]").Raw, answer.Body)
}
