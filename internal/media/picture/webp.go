package picture

import (
	"bytes"
	"encoding/binary"
	"image"
	"io"
	"math"
	"slices"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

func decodeWebP(file io.Reader) (image.Image, error) {
	pixels, err := webp.Decode(file)
	switch lossy := pixels.(type) {
	case *image.YCbCr:
		widenRange(lossy)
	case *image.NYCbCrA:
		widenRange(&lossy.YCbCr)
	}
	return pixels, err
}

// widenRange mends a lossy WebP, whose samples have video's range: 16 to 235 for brightness, and 16 to 240 for colour.
// Go takes them for JPEG's 0 to 255, which would turn black and white into greys.
func widenRange(pixels *image.YCbCr) {
	stretch(pixels.Y, 16, 0, 255.0/219)
	stretch(pixels.Cb, 128, 128, 255.0/224)
	stretch(pixels.Cr, 128, 128, 255.0/224)
}

func stretch(samples []byte, from, to, factor float64) {
	var table [256]byte
	for value := range table {
		table[value] = byte(min(max(math.Round((float64(value)-from)*factor+to), 0), 255))
	}
	for i, value := range samples {
		samples[i] = table[value]
	}
}

// webpChunk returns the content of the first chunk of a kind, or nil.
func webpChunk(file []byte, kind string) []byte {
	_, chunks, err := riff.NewReader(bytes.NewReader(file))
	for err == nil {
		var id riff.FourCC
		var chunk io.Reader
		if id, _, chunk, err = chunks.Next(); err == nil && string(id[:]) == kind {
			content, _ := io.ReadAll(chunk) // The decoder judges whether a short chunk matters.
			return content
		}
	}
	return nil
}

// bareWebP packs the pixels and transparency of a lossy WebP into a new file, and nothing else.
func bareWebP(file []byte, size image.Point) []byte {
	const hasAlpha = 0x10
	side := func(pixels int) []byte { return binary.LittleEndian.AppendUint32(nil, uint32(pixels-1))[:3] }
	header := slices.Concat([]byte{hasAlpha, 0, 0, 0}, side(size.X), side(size.Y))
	return newChunk("RIFF", slices.Concat([]byte("WEBP"), newChunk("VP8X", header),
		newChunk("ALPH", webpChunk(file, "ALPH")), newChunk("VP8 ", webpChunk(file, "VP8 "))))
}

func newChunk(kind string, content []byte) []byte {
	padding := make([]byte, len(content)%2)
	return slices.Concat(binary.LittleEndian.AppendUint32([]byte(kind), uint32(len(content))), content, padding)
}
