package picture

import (
	"bytes"
	"image"

	"github.com/bep/imagemeta"
	"golang.org/x/image/math/f64"
)

// The EXIF orientations. Those from transposed on swap width and height.
const upright, transposed, lastOrientation = 1, 5, 8

// orientationOf is upright if the file states nothing else that can be read.
func orientationOf(original []byte, format imagemeta.ImageFormat) uint16 {
	var value uint16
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
	if value < upright || value > lastOrientation {
		return upright
	}
	return value
}

// placement maps a picture's pixels onto an upright canvas, which they fill.
func placement(stored, canvas image.Point, orientation uint16) f64.Aff3 {
	w, h := float64(canvas.X), float64(canvas.Y)
	// These take the stored picture to be one unit wide and high.
	m := map[uint16]f64.Aff3{
		1: {w, 0, 0, 0, h, 0},   // leave as it is
		2: {-w, 0, w, 0, h, 0},  // mirror left and right
		3: {-w, 0, w, 0, -h, h}, // turn half way round
		4: {w, 0, 0, 0, -h, h},  // mirror top and bottom
		5: {0, w, 0, h, 0, 0},   // mirror in the falling diagonal
		6: {0, -w, w, h, 0, 0},  // turn clockwise
		7: {0, -w, w, -h, 0, h}, // mirror in the rising diagonal
		8: {0, w, 0, -h, 0, h},  // turn anticlockwise
	}[orientation]
	x, y := float64(stored.X), float64(stored.Y)
	return f64.Aff3{m[0] / x, m[1] / y, m[2], m[3] / x, m[4] / y, m[5]}
}
