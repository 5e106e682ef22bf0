package picture

import (
	"image"
	"image/color"
)

// footprint is the memory that Go's decoders take for each pixel of an image, in bytes.
type footprint struct {
	// picture is the result, and scratch what decoding takes besides.
	picture, scratch float64
}

// peak is the most memory in use at once. The scratch is garbage before the picture is drawn into a copy.
func (f footprint) peak(pixels, copiedPixels int) int64 {
	return int64(f.picture*float64(pixels) + max(f.scratch*float64(pixels), 4*float64(copiedPixels)))
}

func footprintOf(original []byte, format string, header image.Config) footprint {
	switch format {
	case "jpeg":
		return jpegFootprint(original, header)
	case "png":
		return pngFootprint(original, header)
	default: // WebP: the lossless decoder, which also reads transparency, may copy its picture
		return footprint{picture: 4, scratch: 4}
	}
}

func pngFootprint(original []byte, header image.Config) footprint {
	const depthAt, interlaceAt = 24, 28
	// Grey counts as colour, since a later chunk can add transparency, and then it is decoded as colour.
	f := footprint{picture: 4}
	if _, indexed := header.ColorModel.(color.Palette); indexed {
		f.picture = 1
	} else if original[depthAt] == 16 {
		f.picture = 8
	}
	if original[interlaceAt] != 0 { // each pass is a picture of its own
		f.scratch = f.picture
	}
	return f
}

func jpegFootprint(original []byte, header image.Config) footprint {
	samples, progressive := jpegFrame(original)
	f := footprint{picture: samples}
	if progressive { // every coefficient is kept, as an int32, until the last scan
		f.scratch = 4 * samples
	}
	if header.ColorModel == color.RGBAModel || header.ColorModel == color.CMYKModel { // these are converted into a copy
		f.picture, f.scratch = 4, f.scratch+samples
	}
	return f
}

// jpegFrame reads what image.DecodeConfig leaves out: the samples for each pixel, and whether the image comes in
// several scans. It assumes the worst if it finds no frame header.
func jpegFrame(file []byte) (samples float64, progressive bool) {
	for part := range segments(file) {
		if part.isFrame() {
			return samplesPerPixel(part.body[componentsAt:]), part.marker == progressiveFrame
		}
	}
	return 4, true
}

// samplesPerPixel reads a frame's components. Each is three bytes, of which the second has its two sampling factors.
func samplesPerPixel(components []byte) float64 {
	sum, finest := 0, 1
	for i := 1; i < len(components); i += 3 {
		samples := int(components[i]>>4) * int(components[i]&0xF)
		sum, finest = sum+samples, max(finest, samples)
	}
	return float64(sum) / float64(finest)
}
