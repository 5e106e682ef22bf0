package picture

import (
	"bytes"
	"context"
	"image"
	"image/color"

	"github.com/kovidgoyal/imaging/prism/meta/icc"
)

// conversion takes a colour to sRGB. Each channel runs from 0 to 1.
type conversion func(r, g, b float64) (float64, float64, float64)

// conversionOf follows a colour profile. It is nil if that is sRGB, absent or unreadable: a browser too
// would show such a picture's colours as they are.
func conversionOf(embedded []byte) (convert conversion) {
	// The library panics on some malformed profiles.
	defer func() {
		if recover() != nil {
			convert = nil
		}
	}()
	profile, err := icc.DecodeProfile(bytes.NewReader(curveProfile(embedded)))
	if err != nil {
		return nil
	}
	isGrey := profile.Header.DataColorSpace == icc.ColorSpaceGray
	channels := 3
	if isGrey {
		channels = 1
	}
	const blackPoint, clamp, mapGamut, optimise = false, true, false, true
	pipeline, err := profile.CreateTransformerToSRGB(
		icc.RelativeColorimetricRenderingIntent, blackPoint, channels, clamp, mapGamut, optimise)
	if err != nil {
		return nil
	}
	convert = pipeline.Transform
	if isGrey {
		convert = convert.onEachChannel
	}
	if convert.changesNothing() {
		return nil
	}
	return convert
}

// onEachChannel applies a conversion of greys, which reads only its first channel, to a colour.
func (c conversion) onEachChannel(r, g, b float64) (float64, float64, float64) {
	r, _, _ = c(r, 0, 0)
	g, _, _ = c(g, 0, 0)
	b, _, _ = c(b, 0, 0)
	return r, g, b
}

// changesNothing tries a grid of colours, since sRGB has many profiles that differ by rounding.
func (c conversion) changesNothing() bool {
	const levels, spacing, tolerance = 6, 51, 2
	near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= tolerance }
	for i := range uint8(levels * levels * levels) {
		from := color.RGBA{i % levels * spacing, i / levels % levels * spacing, i / levels / levels * spacing, 0xFF}
		if to := c.of(from); !near(from.R, to.R) || !near(from.G, to.G) || !near(from.B, to.B) {
			return false
		}
	}
	return true
}

// of converts a pixel, whose channels are multiplied by its opacity.
func (c conversion) of(pixel color.RGBA) color.RGBA {
	if pixel.A == 0 {
		return pixel
	}
	opacity := float64(pixel.A)
	r, g, b := c(float64(pixel.R)/opacity, float64(pixel.G)/opacity, float64(pixel.B)/opacity)
	return color.RGBA{uint8(r*opacity + 0.5), uint8(g*opacity + 0.5), uint8(b*opacity + 0.5), pixel.A}
}

// apply converts a picture in place. A conversion is slow and a photo repeats its colours, so it remembers recent ones.
func (c conversion) apply(ctx context.Context, canvas *image.RGBA) error {
	const slotBits, scatter = 18, 2654435761
	recent := make([]struct{ from, to color.RGBA }, 1<<slotBits)
	for y := range canvas.Rect.Dy() {
		if err := context.Cause(ctx); err != nil {
			return err
		}
		for x := range canvas.Rect.Dx() {
			from := canvas.RGBAAt(x, y)
			slot := &recent[(uint32(from.R)<<16|uint32(from.G)<<8|uint32(from.B))*scatter>>(32-slotBits)]
			if slot.from != from {
				slot.from, slot.to = from, c.of(from)
			}
			canvas.SetRGBA(x, y, slot.to)
		}
	}
	return nil
}
