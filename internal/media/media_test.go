package media_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"net/http"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/testkit"
	"github.com/tandian/tandian/internal/testkit/daemon"
)

// picture is 32 by 16, white on the left and black on the right.
func picture() image.Image {
	canvas := image.NewGray(image.Rect(0, 0, 32, 16))
	draw.Draw(canvas, image.Rect(0, 0, 16, 16), image.White, image.Point{}, draw.Src)
	return canvas
}

func asPNG(t *testing.T) []byte {
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, picture()))
	return file.Bytes()
}

const whereTaken = "GPS 30.25N 120.16E"

// sidewaysPhoto has the EXIF orientation "turn clockwise", and whereTaken beside it.
func sidewaysPhoto(t *testing.T) []byte {
	var file bytes.Buffer
	require.NoError(t, jpeg.Encode(&file, picture(), nil))
	exif := []byte("Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00" + whereTaken)
	return slices.Concat(file.Bytes()[:2], binary.BigEndian.AppendUint16([]byte{0xff, 0xe1}, uint16(len(exif)+2)), exif, file.Bytes()[2:])
}

func TestAPhotoIsTurnedUprightAndLosesItsEXIF(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	uploaded := site.User(1).Upload(sidewaysPhoto(t)).Payload().Get("image")
	assert.Equal(t, `[16,32]`, uploaded.Get("[width,height]").Raw)

	served := site.Guest().Fetch(uploaded.Get("url").Str)
	assert.Equal(t, "image/jpeg", served.Header.Get("Content-Type"))
	assert.NotContains(t, served.Body, whereTaken)
	assert.NotContains(t, served.Body, "Exif")
	upright, err := jpeg.Decode(strings.NewReader(served.Body))
	require.NoError(t, err)
	assert.InDelta(t, 255, color.GrayModel.Convert(upright.At(8, 4)).(color.Gray).Y, 10)
	assert.InDelta(t, 0, color.GrayModel.Convert(upright.At(8, 28)).(color.Gray).Y, 10)
}

func TestAnUploadGoesIntoABlogWithItsSize(t *testing.T) {
	t.Parallel()
	author := testkit.Start(t, withHosts).User(1)
	urls := []string{"https://photos.example/a.jpg"}
	for _, file := range [][]byte{asPNG(t), testkit.OnePixelWebP()} {
		urls = append(urls, author.Upload(file).Payload().Get("image.url").Str)
	}
	blog := author.Must(`publishBlog(input:{title:"Look", content:"Here.", imageUrls:?})`, "blog{images{width}}", urls)
	assert.Equal(t, `[null,32,1]`, blog.Get("blog.images.#.width").Raw)
}

func TestOnlyOwnUploadsAndListedHostsAreSaved(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, withHosts)
	admin, shop := site.Admin(), site.Shop()
	own, anns := upload(t, admin, stripe(t, 1)), upload(t, site.User(1), stripe(t, 2))
	for _, url := range []string{
		"", "javascript:alert(1)", "data:image/png;base64,AAAA", "/images/../tandian.db", "/imgs/a.jpg", "//photos.example/a.jpg",
		"https://tracker.example/a.jpg", "https://photos.example.tracker.example/a.jpg", "https://photos.example:8443/a.jpg",
		"https://photos.example@tracker.example/a.jpg", `https://tracker.example\@photos.example/a.jpg`, "https://photos.example/\x00",
		"/resize?src=" + own, percentEncoded.Replace(own), "https://bucket.example/" + path.Base(own), "https://x.invalid/a.png#" + own,
		anns, "https://cdn.example" + anns, "https://cdn.example" + own + "?or=" + percentEncoded.Replace(anns),
	} {
		assert.Equal(t, "INVALID input.imageUrls", admin.Try(publishCall, "", []string{url}).Refusal(), url)
		assert.Equal(t, "INVALID input.avatarUrl", admin.Try("updateProfile(input:{avatarUrl:?})", "", url).Refusal(), url)
		assert.Equal(t, "INVALID input.imageUrls", admin.Try("updateShop(id:?, input:{imageUrls:[?]})", "", shop, url).Refusal(), url)
		assert.Equal(t, "INVALID input.iconUrl", admin.Try(`createShopType(input:{name:"Tea", iconUrl:?})`, "", url).Refusal(), url)
	}
}

func TestAnOutsideImageMayStayWhereItIs(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t, withHosts)
	ann := site.User(1)
	const outside = "https://Photos.example/a.jpg"
	blog := publish(ann, outside)
	ann.Must("updateProfile(input:{avatarUrl:?})", "", outside)
	site.Settings.ImageHosts = nil
	site.Restart()

	ann.Must(`updateProfile(input:{bio:"Hello", avatarUrl:?})`, "", outside)
	urls := []string{upload(t, ann, stripe(t, 1)), outside}
	edited := ann.Must("updateBlog(id:?, input:{imageUrls:?})", "blog{images{url}}", blog, urls)
	assert.Equal(t, urls, testkit.Strings(edited.Get("blog.images.#.url")))
	refused := ann.Try(publishCall, "", []string{outside})
	assert.Equal(t, "INVALID input.imageUrls", refused.Refusal())
	assert.Contains(t, refused.Body, "--image-hosts")
}

func TestABadImageHostStopsTheStart(t *testing.T) {
	t.Parallel()
	site := testkit.Start(t)
	for _, host := range []string{"https://cdn.example", "*.example", "cdn.example/photos"} {
		status, _, complaints := site.Command("serve", "--listen=127.0.0.1:0", "--image-hosts", host)
		assert.NotZero(t, status)
		assert.Contains(t, complaints, "is not a host such as")
	}
}

// animatedWebP has one frame of one pixel.
const animatedWebP = "RIFF\x52\x00\x00\x00WEBPVP8X\x0a\x00\x00\x00\x12\x00\x00\x00\x00\x00\x00\x00\x00\x00" +
	"ANIM\x06\x00\x00\x00\xff\xff\xff\xff\x00\x00" +
	"ANMF\x26\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x64\x00\x00\x00" +
	"VP8L\x0d\x00\x00\x00\x2f\x00\x00\x00\x10\x07\x10\x11\x11\x88\x88\xfe\x07\x00"

func TestFilesAreJudgedByContentAndSize(t *testing.T) {
	t.Parallel()
	person := testkit.Start(t).User(1)
	var animation bytes.Buffer
	require.NoError(t, gif.Encode(&animation, picture(), nil))
	vast := asPNG(t)
	binary.BigEndian.PutUint64(vast[16:], 10_000<<32|10_000)
	binary.BigEndian.PutUint32(vast[29:], crc32.ChecksumIEEE(vast[12:29]))

	for _, bad := range []struct {
		file  []byte
		cause string
	}{
		{nil, "not a JPEG"}, {[]byte("<svg onload=alert(1)/>"), "not a JPEG"}, {animation.Bytes(), "is a GIF; send a JPEG"},
		{[]byte(animatedWebP), "is an animated WebP; send a JPEG"},
		{[]byte("\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic"), "is a HEIC image; send a JPEG"},
		{[]byte("\x00\x00\x00\x18ftypavif\x00\x00\x00\x00mif1avif"), "is an AVIF image; send a JPEG"},
		{asPNG(t)[:50], "damaged"}, {vast, "megapixels"}, {make([]byte, media.MaxBytes+1), "larger than 10 MB"},
	} {
		answer := person.Upload(bad.file)
		assert.Equal(t, "INVALID file", answer.Refusal())
		assert.Contains(t, answer.Body, bad.cause)
	}
	assert.Equal(t, http.StatusNotFound, person.Fetch("/images/..%2ftandian.db").Status)
}

func TestImagesGoToS3(t *testing.T) {
	t.Parallel()
	testkit.NeedTime(t)
	s3, err := daemon.StartS3()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, s3.Close()) })
	site := testkit.Start(t, func(s *testkit.Settings) { s.S3URL = s3.URL })
	person := site.User(1)

	url := person.Upload(asPNG(t)).Payload().Get("image.url").Str
	header, err := png.DecodeConfig(strings.NewReader(site.Guest().Fetch(url).Body))
	require.NoError(t, err)
	assert.Equal(t, 32, header.Width)
	assert.NoDirExists(t, site.Settings.DataDir+"/images")
	assert.Equal(t, http.StatusNotFound, person.Fetch(strings.Replace(url, "32x16", "1x1", 1)).Status)

	wide := upload(t, person, stripe(t, 1))
	blog := publish(person, wide)
	assert.Len(t, served(t, site, wide, thumbnailOf(wide, "160")), 2)
	person.Must("deleteBlog(id:?)", "", blog)
	assert.Empty(t, served(t, site, wide, thumbnailOf(wide, "160")))

	require.NoError(t, s3.Kill())
	assert.Equal(t, "UNAVAILABLE", person.Upload(sidewaysPhoto(t)).Code())
	assert.Equal(t, http.StatusServiceUnavailable, person.Fetch(url).Status)
}
