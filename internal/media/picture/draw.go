package picture

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/draw"

	"github.com/tandian/tandian/internal/platform/input"
)

// smallPNG is a size at which a PNG costs too little to prefer the WebP that it came from.
const smallPNG = 256 << 10

var errTooLarge = input.Refuse("file", "would take more than %d MB to store; save it as a JPEG, or smaller", MaxStored>>20)

// File is an encoded image with no metadata.
type File struct {
	Content []byte
	Size    image.Point
	// Extension is "jpg", "png" or "webp".
	Extension string
}

// Draw carries out the plan.
func (p *Plan) Draw(ctx context.Context) (File, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, ErrTooSlow)
	defer cancel()
	pixels, err := p.decode(ctx)
	switch {
	case ctx.Err() != nil:
		return File{}, context.Cause(ctx)
	case err != nil:
		return File{}, input.Refuse("file", "is damaged: %v", err)
	case !p.needsCanvas():
		return p.encode(pixels)
	}
	canvas := image.NewRGBA(image.Rectangle{Max: p.size})
	// Transform, unlike Scale, keeps no buffer many times the size of the picture.
	p.scaler.Transform(canvas, placement(p.stored, p.size, p.orientation), pixels, pixels.Bounds(), draw.Src, nil)
	if p.toSRGB != nil {
		if err := p.toSRGB.apply(ctx, canvas); err != nil {
			return File{}, err
		}
	}
	return p.encode(canvas)
}

func (p *Plan) decode(ctx context.Context) (image.Image, error) {
	switch p.format {
	case "jpeg":
		return p.decodeJPEG(ctx)
	case "webp":
		return decodeWebP(interruptible{ctx, bytes.NewReader(p.content)})
	default:
		pixels, err := png.Decode(interruptible{ctx, bytes.NewReader(p.content)})
		return eightBit(pixels), err
	}
}

// eightBit halves a picture of 16 bits a channel, in place. A web page shows no more, and Go's encoder is several
// times slower on such a picture.
func eightBit(pixels image.Image) image.Image {
	highBytes := func(samples []byte) []byte {
		for i := range len(samples) / 2 {
			samples[i] = samples[2*i]
		}
		return samples[:len(samples)/2]
	}
	switch deep := pixels.(type) {
	case *image.NRGBA64:
		return &image.NRGBA{Pix: highBytes(deep.Pix), Stride: deep.Stride / 2, Rect: deep.Rect}
	case *image.RGBA64:
		return &image.RGBA{Pix: highBytes(deep.Pix), Stride: deep.Stride / 2, Rect: deep.Rect}
	case *image.Gray16:
		return &image.Gray{Pix: highBytes(deep.Pix), Stride: deep.Stride / 2, Rect: deep.Rect}
	default:
		return pixels
	}
}

// encode makes a JPEG of a WebP, or a PNG if it is transparent, since Go has no WebP encoder.
func (p *Plan) encode(pixels image.Image) (File, error) {
	out := &boundedBuffer{limit: MaxStored}
	if solid, ok := pixels.(interface{ Opaque() bool }); !p.lossless && ok && solid.Opaque() {
		err := jpeg.Encode(out, pixels, &jpeg.Options{Quality: 90})
		return File{out.content, p.size, "jpg"}, err
	}
	// A transparent photo is many times larger as a PNG, so a lossy WebP may keep its own compressed pixels.
	_, mayStayWebP := pixels.(*image.NYCbCrA)
	if mayStayWebP {
		out.limit = max(smallPNG, 2*len(p.content))
	}
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(out, pixels)
	if mayStayWebP && errors.Is(err, errTooLarge) {
		return File{bareWebP(p.content, p.size), p.size, "webp"}, nil
	}
	return File{out.content, p.size, "png"}, err
}

type boundedBuffer struct {
	content []byte
	limit   int
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if len(b.content)+len(data) > b.limit {
		return 0, errTooLarge
	}
	b.content = append(b.content, data...)
	return len(data), nil
}
