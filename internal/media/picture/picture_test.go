package picture

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func fixture(t *testing.T, name string) []byte {
	content, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return content
}

func cleaned(t *testing.T, file []byte) (File, image.Image) {
	t.Helper()
	plan, err := Clean(file)
	require.NoError(t, err)
	clean, err := plan.Draw(t.Context())
	require.NoError(t, err)
	pixels, _, err := image.Decode(bytes.NewReader(clean.Content))
	require.NoError(t, err)
	return clean, pixels
}

func TestRestartMarkersChangeNoPixel(t *testing.T) {
	t.Parallel()
	decode := func(name string) *image.YCbCr {
		plan, err := Clean(fixture(t, name))
		require.NoError(t, err)
		pixels, err := plan.decode(t.Context())
		require.NoError(t, err, name)
		return pixels.(*image.YCbCr)
	}
	want := decode("grid.jpg")
	for _, name := range []string{"grid-restart-rows.jpg", "grid-restart-blocks.jpg", "grid-restart-apart.jpg"} {
		got := decode(name)
		for i := range area(want.Rect.Size()) {
			x, y := i%want.Rect.Dx(), i/want.Rect.Dx()
			a, b := want.YCbCrAt(x, y), got.YCbCrAt(x, y)
			require.InDeltaSlice(t, []uint8{a.Y, a.Cb, a.Cr}, []uint8{b.Y, b.Cb, b.Cr}, 1, "%s at %d, %d", name, x, y)
		}
	}
}

func TestAJPEGMayLackItsEndMarkerButNotItsPixels(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"grid.jpg", "grid-restart-rows.jpg"} {
		file := fixture(t, name)
		whole, _ := cleaned(t, file)
		unended, _ := cleaned(t, file[:len(file)-2])
		assert.Equal(t, whole, unended)

		plan, err := Clean(file[:len(file)-40])
		require.NoError(t, err)
		_, err = plan.Draw(t.Context())
		assert.ErrorContains(t, err, "damaged")
	}
}

func TestATransparentWebPStaysSmallAndLosesItsMetadata(t *testing.T) {
	t.Parallel()
	original := fixture(t, "transparent.webp")
	clean, pixels := cleaned(t, newChunk("RIFF", slices.Concat(original[8:], newChunk("XMP ", []byte("taken at home")))))
	assert.Equal(t, "webp", clean.Extension)
	assert.True(t, bytes.Equal(original, clean.Content))
	assert.Zero(t, color.AlphaModel.Convert(pixels.At(0, 0)))

	plan, err := Thumbnail(clean.Content, 160)
	require.NoError(t, err)
	small, err := plan.Draw(t.Context())
	require.NoError(t, err)
	pixels, err = png.Decode(bytes.NewReader(small.Content))
	require.NoError(t, err)
	assert.Equal(t, image.Pt(160, 160), pixels.Bounds().Size())
	assert.Zero(t, color.AlphaModel.Convert(pixels.At(0, 0)))
}

// linearProfile has sRGB's primaries, with no gamma.
func linearProfile() []byte {
	profile := make([]byte, 128)
	copy(profile[8:], "\x02\x00\x00\x00mntrRGB XYZ ")
	copy(profile[36:], "acsp")
	xyz := func(x, y, z float64) []byte {
		tag, _ := binary.Append([]byte("XYZ \x00\x00\x00\x00"), binary.BigEndian, []int32{int32(x * 65536), int32(y * 65536), int32(z * 65536)})
		return tag
	}
	copy(profile[68:], xyz(0.9642, 1, 0.8249)[8:])
	curve := append([]byte("curv"), make([]byte, 16)...)
	tags := [][]byte{xyz(0.4361, 0.2225, 0.0139), xyz(0.3851, 0.7169, 0.0971), xyz(0.1431, 0.0606, 0.7141), curve, curve, curve}
	profile = binary.BigEndian.AppendUint32(profile, 6)
	for i, name := range []string{"rXYZ", "gXYZ", "bXYZ", "rTRC", "gTRC", "bTRC"} {
		profile, _ = binary.Append(append(profile, name...), binary.BigEndian, []uint32{uint32(132 + 6*12 + 20*i), 20})
	}
	return append(profile, slices.Concat(tags...)...)
}

func greyPNG(t *testing.T, profile []byte) []byte {
	canvas := image.NewNRGBA(image.Rect(0, 0, 4, 4))
	draw.Draw(canvas, canvas.Rect, image.NewUniform(color.Gray{128}), image.Point{}, draw.Src)
	var file bytes.Buffer
	require.NoError(t, png.Encode(&file, canvas))
	chunk := bytes.NewBufferString("iCCPtest\x00\x00")
	packer := zlib.NewWriter(chunk)
	_, err := packer.Write(profile)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	const afterHeader = 33
	return slices.Concat(file.Bytes()[:afterHeader], binary.BigEndian.AppendUint32(nil, uint32(chunk.Len()-4)), chunk.Bytes(),
		binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(chunk.Bytes())), file.Bytes()[afterHeader:])
}

func TestAProfileIsFollowedUnlessItIsDamaged(t *testing.T) {
	t.Parallel()
	grey := func(profile []byte) uint8 {
		_, pixels := cleaned(t, greyPNG(t, profile))
		return color.GrayModel.Convert(pixels.At(1, 1)).(color.Gray).Y
	}
	assert.InDelta(t, 188, grey(linearProfile()), 1)

	const firstOffsetAt, firstCurveLengthAt = 136, 132 + 6*12 + 3*20 + 8
	for _, at := range []int{firstOffsetAt, firstCurveLengthAt} {
		profile := linearProfile()
		binary.BigEndian.PutUint32(profile[at:], 1<<32-1)
		assert.EqualValues(t, 128, grey(profile))
	}
	assert.EqualValues(t, 128, grey(linearProfile()[:140]))
}

func TestAGreyProfileIsFollowedAndOneOfTablesIsRefused(t *testing.T) {
	t.Parallel()
	// edited has another colour space, and another name for its first curve.
	edited := func(space, tag string) []byte {
		profile := bytes.Replace(linearProfile(), []byte("RGB "), []byte(space), 1)
		return greyPNG(t, bytes.Replace(profile, []byte("rTRC"), []byte(tag), 1))
	}
	_, pixels := cleaned(t, edited("GRAY", "kTRC"))
	got := color.RGBAModel.Convert(pixels.At(1, 1)).(color.RGBA)
	assert.InDeltaSlice(t, []uint8{188, 188, 188}, []uint8{got.R, got.G, got.B}, 1)
	for _, space := range []string{"CMYK", "RGB "} {
		_, err := Clean(edited(space, "A2B0"))
		assert.ErrorContains(t, err, "save it in sRGB")
	}
}

func TestSixteenBitsAChannelBecomeEight(t *testing.T) {
	t.Parallel()
	bounds := image.Rect(0, 0, 3, 2)
	for _, test := range []struct {
		deep       draw.Image
		fill, last color.Color
		want       color.Color
	}{
		{image.NewGray16(bounds), color.White, color.Gray16{Y: 0x1234}, color.Gray{Y: 0x12}},
		{image.NewRGBA64(bounds), color.White, color.RGBA64{R: 0x1234, G: 0x5678, B: 0x9abc, A: 0xffff}, color.RGBA{R: 0x12, G: 0x56, B: 0x9a, A: 0xff}},
		{image.NewNRGBA64(bounds), color.Black, color.NRGBA64{R: 0x1234, G: 0x5678, B: 0x9abc, A: 0x80f0}, color.NRGBA{R: 0x12, G: 0x56, B: 0x9a, A: 0x80}},
	} {
		draw.Draw(test.deep, bounds, image.NewUniform(test.fill), image.Point{}, draw.Src)
		test.deep.Set(2, 1, test.last)
		var file bytes.Buffer
		require.NoError(t, png.Encode(&file, test.deep))
		_, pixels := cleaned(t, file.Bytes())
		assert.Equal(t, test.want, pixels.At(2, 1))
		assert.Equal(t, pixels.ColorModel().Convert(test.fill), pixels.At(1, 1))
	}
}

func FuzzClean(f *testing.F) {
	for _, name := range []string{"grid-restart-rows.jpg", "grid-restart-apart.jpg"} {
		file, err := os.ReadFile("testdata/" + name)
		require.NoError(f, err)
		profile := newSegment(profileChunk, append([]byte("ICC_PROFILE\x00\x01\x01"), linearProfile()...)...)
		f.Add(slices.Concat(file[:2], profile, file[2:]))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		plan, err := Clean(file)
		if err != nil || area(plan.stored) > 1<<18 {
			return
		}
		if clean, err := plan.Draw(t.Context()); err == nil {
			header, _, err := image.DecodeConfig(bytes.NewReader(clean.Content))
			require.NoError(t, err)
			assert.Equal(t, clean.Size, image.Pt(header.Width, header.Height))
		}
	})
}
