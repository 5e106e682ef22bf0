// Package picture decodes an image and draws it afresh: upright, in sRGB and at a chosen size. It refuses beforehand
// what would take too much memory, and it uses one core.
package picture

import (
	"bytes"
	"image"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/bep/imagemeta"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // registers the decoder

	"github.com/tandian/tandian/internal/platform/input"
)

const (
	// maxMemory bounds the memory for one image. It fits 25 megapixels of 16-bit colour.
	maxMemory = 200 << 20
	// MaxStored bounds the clean copy, which can be far larger than a well-packed original.
	MaxStored = 32 << 20

	// maxPixels admits the photos of a 64-megapixel camera, which are a little larger than that.
	maxPixels = 65_000_000
	// maxKeptPixels is the size above which width and height are halved.
	maxKeptPixels = 25_000_000
	maxSide       = 16_384
)

var formats = map[string]imagemeta.ImageFormat{"jpeg": imagemeta.JPEG, "png": imagemeta.PNG, "webp": imagemeta.WebP}

// Plan is a file whose header has been checked, and what is to be made of it.
type Plan struct {
	content     []byte
	format      string
	orientation uint16
	// toSRGB is nil if the colours need no conversion.
	toSRGB conversion
	// stored is the size in the file, and size that of the result.
	stored, size image.Point
	scaler       draw.Transformer
	// lossless is true if the result is to be a PNG even if it is opaque.
	lossless bool
}

// Clean plans the copy of an upload that is stored. It refuses, without decoding it, a file that is no image or
// is too large.
func Clean(content []byte) (*Plan, error) {
	p, header, err := inspect(content)
	if err != nil {
		return nil, err
	}
	profile := embeddedProfile(content, p.format)
	if needsTables(profile) {
		return nil, input.Refuse("file", "has a CMYK or look-up table colour profile, which cannot be converted; save it in sRGB")
	}
	p.orientation, p.toSRGB = orientationOf(content, formats[p.format]), conversionOf(profile)
	if p.orientation >= transposed {
		p.size.X, p.size.Y = p.size.Y, p.size.X
	}
	if area(p.stored) > maxKeptPixels {
		// At one half, this quick scaler gives the mean of every four pixels.
		p.size, p.scaler = p.size.Div(2), draw.ApproxBiLinear
	}
	return p, p.measure(header)
}

// Thumbnail plans a narrower copy of an image that has been cleaned: a JPEG of a JPEG, and otherwise a PNG.
func Thumbnail(content []byte, width int) (*Plan, error) {
	p, header, err := inspect(content)
	if err != nil {
		return nil, err
	}
	p.lossless = p.format != "jpeg"
	if width < p.stored.X {
		height := (p.stored.Y*width + p.stored.X/2) / p.stored.X
		p.size, p.scaler = image.Pt(width, max(1, height)), draw.BiLinear
	}
	return p, p.measure(header)
}

func inspect(content []byte) (*Plan, image.Config, error) {
	if kind := unsupportedKind(content); kind != "" {
		return nil, image.Config{}, input.Refuse("file", "is %s; send a JPEG, a PNG or a still WebP", kind)
	}
	header, format, err := image.DecodeConfig(bytes.NewReader(content))
	if _, allowed := formats[format]; err != nil || !allowed || header.Width == 0 || header.Height == 0 {
		return nil, header, input.Refuse("file", "is not a JPEG, PNG or WebP image")
	}
	size := image.Pt(header.Width, header.Height)
	if max(size.X, size.Y) > maxSide || area(size) > maxPixels {
		return nil, header, input.Refuse("file", "is %d by %d pixels; the limit is %d megapixels, and %d on a side",
			size.X, size.Y, maxPixels/1_000_000, maxSide)
	}
	return &Plan{
		content: content, format: format, orientation: upright, stored: size, size: size, scaler: draw.NearestNeighbor,
		lossless: format == "png",
	}, header, nil
}

// unsupportedKind names the pictures that people often have and that cannot be decoded here. It is "" for all else.
func unsupportedKind(content []byte) string {
	const headLength = 12
	head := string(content[:min(len(content), headLength)])
	// The first box of a HEIF file has four bytes of length, its type and a brand.
	_, brand, _ := strings.Cut(head, "ftyp")
	switch {
	case slices.Contains([]string{"heic", "heix", "hevc", "hevx", "mif1", "msf1"}, brand):
		return "a HEIC image"
	case brand == "avif" || brand == "avis":
		return "an AVIF image"
	case strings.HasPrefix(head, "GIF8"):
		return "a GIF"
	case webpChunk(content, "ANIM") != nil:
		return "an animated WebP"
	}
	return ""
}

func (p *Plan) measure(header image.Config) error {
	copied := 0
	if p.needsCanvas() {
		copied = area(p.size)
	}
	memory := footprintOf(p.content, p.format, header).peak(area(p.stored), copied)
	if memory > maxMemory {
		return input.Refuse("file", "takes %d MB to decode, and the limit is %d; "+
			"save it smaller, or as a JPEG that is not progressive", memory>>20, maxMemory>>20)
	}
	return nil
}

func (p *Plan) needsCanvas() bool {
	return p.orientation != upright || p.size != p.stored || p.toSRGB != nil
}

// Estimate reads a file's header, and says roughly how long redrawing it takes.
func Estimate(file io.Reader) time.Duration {
	const perPixel = 50 * time.Nanosecond
	header, _, _ := image.DecodeConfig(file) // A file that is no image is refused in no time.
	return time.Duration(min(header.Width*header.Height, maxPixels)) * perPixel
}

// Megapixels is how much work the file is. A megabyte of it is about as much as a megapixel.
func (p *Plan) Megapixels() int { return max(1, area(p.stored)/1_000_000, len(p.content)>>20) }

func area(size image.Point) int { return size.X * size.Y }
