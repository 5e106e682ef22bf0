package media

import (
	"bytes"
	"context"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"runtime"
	"time"

	"github.com/bep/imagemeta"
	_ "golang.org/x/image/webp" // registers the decoder

	"github.com/tandian/tandian/internal/platform/input"
)

const (
	maxPixels = 25_000_000
	maxSide   = 16_384
	// maxDecoded bounds the memory of all images that are being redrawn. It fits 25 megapixels of 16-bit colour.
	maxDecoded = 200 << 20
	// largeDecoded is worth collecting at once, before the next image takes as much again.
	largeDecoded = 32 << 20
	// maxStored bounds the clean copy, which can be far larger than a well-packed original.
	maxStored = 32 << 20
	// decodeTimeout stops a file that is made to be slow, such as a JPEG with thousands of scans.
	decodeTimeout = 15 * time.Second
)

var (
	formats = map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG, "webp": imagemeta.WebP}

	errTooSlow  = input.Refuse("file", "takes too long to decode; save it as an ordinary JPEG")
	errTooLarge = input.Refuse("file", "would take more than %d MB to store; save it as a JPEG, or smaller", maxStored>>20)
)

// source is an upload whose header has been checked.
type source struct {
	content     []byte
	format      string
	orientation uint16
	pixels      int
	// memory is what redrawing it takes, in bytes.
	memory int64
}

// inspect refuses, without decoding it, a file that is no image or is too large.
func inspect(content []byte) (source, error) {
	header, format, err := image.DecodeConfig(bytes.NewReader(content))
	if _, allowed := formats[format]; err != nil || !allowed || header.Width == 0 || header.Height == 0 {
		return source{}, input.Refuse("file", "is not a JPEG, PNG or WebP image")
	}
	pixels := header.Width * header.Height
	if max(header.Width, header.Height) > maxSide || pixels > maxPixels {
		return source{}, input.Refuse("file", "is %d by %d pixels; the limit is %d megapixels, and %d on a side",
			header.Width, header.Height, maxPixels/1_000_000, maxSide)
	}
	orientation := orientationOf(content, formats[format])
	memory := footprintOf(content, format, header).peak(pixels, orientation != upright)
	if memory > maxDecoded {
		return source{}, input.Refuse("file", "takes %d MB to decode, and the limit is %d; "+
			"save it smaller, or as a JPEG that is not progressive", memory>>20, maxDecoded>>20)
	}
	return source{content: content, format: format, orientation: orientation, pixels: pixels, memory: memory}, nil
}

// redrawn is a clean copy of an image.
type redrawn struct {
	content   bytes.Buffer
	size      image.Point
	extension string
}

// redraw encodes an image's pixels afresh, upright, so that nothing else in the
// file survives. Go has no WebP encoder: WebP becomes JPEG, or PNG if transparent.
func (s source) redraw(ctx context.Context) (*redrawn, error) {
	defer s.collectGarbage()
	picture, err := s.decode(ctx)
	if err != nil {
		return nil, err
	}
	if s.orientation != upright {
		s.collectGarbage()
		picture = turnUpright(picture, s.orientation)
	}
	clean := &redrawn{size: picture.Bounds().Size()}
	if solid, ok := picture.(interface{ Opaque() bool }); s.format != "png" && ok && solid.Opaque() {
		clean.extension = "jpg"
		return clean, jpeg.Encode(clean, picture, &jpeg.Options{Quality: 90})
	}
	clean.extension = "png"
	return clean, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(clean, picture)
}

func (s source) decode(ctx context.Context) (image.Image, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, decodeTimeout, errTooSlow)
	defer cancel()
	picture, _, err := image.Decode(interruptible{ctx, bytes.NewReader(s.content)})
	switch {
	case err != nil && ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil:
		return nil, input.Refuse("file", "is damaged: %v", err)
	}
	return picture, nil
}

func (s source) collectGarbage() {
	if s.memory >= largeDecoded {
		runtime.GC()
	}
}

func (r *redrawn) Write(data []byte) (int, error) {
	if r.content.Len()+len(data) > maxStored {
		return 0, errTooLarge
	}
	return r.content.Write(data)
}

// interruptible stops a decoder when ctx ends. It reads little at a time, since a few bytes can mean much work.
type interruptible struct {
	ctx  context.Context
	from io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.from.Read(buffer[:min(len(buffer), 256)])
}
