package media

import (
	"bytes"
	"image"

	"github.com/bep/imagemeta"
	"golang.org/x/image/draw"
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

// turnUpright undoes an EXIF orientation other than upright. It uses one core.
func turnUpright(picture image.Image, orientation uint16) image.Image {
	size := picture.Bounds().Size()
	w, h := float64(size.X), float64(size.Y)
	transform := map[uint16]f64.Aff3{
		2: {-1, 0, w, 0, 1, 0},  // mirror left and right
		3: {-1, 0, w, 0, -1, h}, // turn half way round
		4: {1, 0, 0, 0, -1, h},  // mirror top and bottom
		5: {0, 1, 0, 1, 0, 0},   // mirror in the falling diagonal
		6: {0, -1, h, 1, 0, 0},  // turn clockwise
		7: {0, -1, h, -1, 0, w}, // mirror in the rising diagonal
		8: {0, 1, 0, -1, 0, w},  // turn anticlockwise
	}[orientation]
	if orientation >= transposed {
		size.X, size.Y = size.Y, size.X
	}
	turned := image.NewRGBA(image.Rectangle{Max: size})
	draw.NearestNeighbor.Transform(turned, transform, picture, picture.Bounds(), draw.Src, nil)
	return turned
}
