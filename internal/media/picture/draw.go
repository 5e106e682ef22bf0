package picture

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"runtime"

	"golang.org/x/image/draw"

	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/tuning"
)

const (
	// largeDecoded is worth collecting at once, before the next step takes as much again.
	largeDecoded = 32 << 20
	// smallPNG is a size at which a PNG costs too little to prefer the WebP that it came from.
	smallPNG = 256 << 10
)

var errTooLarge = input.Refuse("file", "would take more than %d MB to store; save it as a JPEG, or smaller", MaxStored>>20)

// File is an encoded image with no metadata.
type File struct {
	Content []byte
	Size    image.Point
	// Extension is "jpg", "png" or "webp".
	Extension string
}

// Draw carries out the plan.
func (p *Plan) Draw(ctx context.Context) (file File, err error) {
	if p.Memory < largeDecoded {
		return p.draw(ctx)
	}
	tuning.Large(func() { file, err = p.draw(ctx) })
	return file, err
}

func (p *Plan) draw(ctx context.Context) (File, error) {
	check := newCheckpoint(ctx)
	pixels, err := p.decode(check)
	switch {
	case err != nil:
		return File{}, cmp.Or[error](check(), input.Refuse("file", "is damaged: %v", err))
	case !p.needsCanvas():
		return p.encode(check, pixels)
	}
	p.collectGarbage()
	canvas := image.NewRGBA(image.Rectangle{Max: p.size})
	// Transform, unlike Scale, keeps no buffer many times the size of the picture.
	p.scaler.Transform(canvas, placement(p.stored, p.size, p.orientation), pixels, pixels.Bounds(), draw.Src, nil)
	if p.toSRGB != nil {
		if err := p.toSRGB.apply(check, canvas); err != nil {
			return File{}, err
		}
	}
	return p.encode(check, canvas)
}

func (p *Plan) decode(check checkpoint) (image.Image, error) {
	switch p.format {
	case "jpeg":
		return p.decodeJPEG(check)
	case "webp":
		return decodeWebP(interruptible{check, bytes.NewReader(p.content)})
	default:
		pixels, err := png.Decode(interruptible{check, bytes.NewReader(p.content)})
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
func (p *Plan) encode(check checkpoint, pixels image.Image) (File, error) {
	out := &boundedBuffer{check: check, limit: MaxStored}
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

func (p *Plan) collectGarbage() {
	if p.Memory >= largeDecoded {
		runtime.GC()
	}
}

type boundedBuffer struct {
	check   checkpoint
	content []byte
	limit   int
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	if len(b.content)+len(data) > b.limit {
		return 0, errTooLarge
	}
	_ = b.check() // Encoding cannot be made slow, so what has come this far is finished.
	b.content = append(b.content, data...)
	return len(data), nil
}
