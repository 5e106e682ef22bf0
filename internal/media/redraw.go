package media

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"image/png"
	"io"

	"github.com/bep/imagemeta"
	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // registers the decoder

	"github.com/tandian/tandian/internal/platform/input"
)

const (
	maxPixels = 25_000_000
	maxSide   = 16_384
)

var (
	formats = map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG, "webp": imagemeta.WebP}
	// uprighting undoes each EXIF orientation.
	uprighting = map[uint16]func(image.Image) *image.NRGBA{
		2: imaging.FlipH, 3: imaging.Rotate180, 4: imaging.FlipV,
		5: imaging.Transpose, 6: imaging.Rotate270, 7: imaging.Transverse, 8: imaging.Rotate90,
	}
)

// redraw encodes an image's pixels afresh, upright, so that nothing else in the
// file survives. Go has no WebP encoder: WebP becomes JPEG, or PNG if transparent.
func (s *Service) redraw(ctx context.Context, out io.Writer, original []byte) (size image.Point, extension string, err error) {
	header, format, err := image.DecodeConfig(bytes.NewReader(original))
	if _, allowed := formats[format]; err != nil || !allowed || header.Width == 0 || header.Height == 0 {
		return size, "", input.Refuse("file", "is not a JPEG, PNG or WebP image")
	}
	if max(header.Width, header.Height) > maxSide || header.Width*header.Height > maxPixels {
		return size, "", input.Refuse("file", "is %d by %d pixels; the limit is %d megapixels, and %d on a side",
			header.Width, header.Height, maxPixels/1_000_000, maxSide)
	}
	pixels := int64(header.Width * header.Height)
	if err := s.pixels.Acquire(ctx, pixels); err != nil {
		return size, "", err
	}
	defer s.pixels.Release(pixels)
	picture, _, err := image.Decode(bytes.NewReader(original))
	if err != nil {
		return size, "", input.Refuse("file", "is damaged: %v", err)
	}
	if turn := uprighting[orientation(original, formats[format])]; turn != nil {
		picture = turn(picture)
	}
	if solid, ok := picture.(interface{ Opaque() bool }); format != "png" && ok && solid.Opaque() {
		return picture.Bounds().Size(), "jpg", jpeg.Encode(out, picture, &jpeg.Options{Quality: 90})
	}
	return picture.Bounds().Size(), "png", (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(out, picture)
}

// orientation is 0 if the file states none that can be read.
func orientation(original []byte, format imagemeta.ImageFormat) (value uint16) {
	_, _ = imagemeta.Decode(imagemeta.Options{
		R: bytes.NewReader(original), ImageFormat: format, Sources: imagemeta.EXIF,
		HandleTag: func(tag imagemeta.TagInfo) error {
			if tag.Tag != "Orientation" {
				return nil
			}
			value, _ = tag.Value.(uint16)
			return imagemeta.ErrStopWalking
		},
	})
	return value
}
