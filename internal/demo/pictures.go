package demo

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"

	"github.com/samber/lo"
	"golang.org/x/image/vector"
)

const pictureWidth, pictureHeight = 640, 480

// canvas draws flat shapes. Its origin is the middle of the picture.
type canvas struct {
	*image.RGBA
	random *rand.Rand
}

var cloths = []uint32{0xf4d9b0, 0xcfe3d4, 0xf2c9c0, 0xc9dbea, 0xe8ddf0, 0x2f4858, 0x7a4b3a, 0xf6e7a8}

// picture returns a JPEG of a subject on a table, which is another for each seed.
func picture(subject func(*canvas), seed uint64) *bytes.Reader {
	c := &canvas{image.NewRGBA(image.Rect(0, 0, pictureWidth, pictureHeight)), rand.New(rand.NewPCG(seed, 2))}
	draw.Draw(c.RGBA, c.Bounds(), paint(c.oneOf(cloths...), 255), image.Point{}, draw.Src)
	for x := -340.0 + 40*c.random.Float64(); x < 340; x += 80 {
		c.fill(paint(0xffffff, 28), box(x, -240, 30, 480))
	}
	subject(c)
	var file bytes.Buffer
	lo.Must0(jpeg.Encode(&file, c.RGBA, &jpeg.Options{Quality: 88})) // A buffer takes every write.
	return bytes.NewReader(file.Bytes())
}

func paint(rgb uint32, alpha uint8) *image.Uniform {
	return image.NewUniform(color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), alpha})
}

type point struct{ x, y float64 }

func (c *canvas) oneOf(colours ...uint32) uint32 { return colours[c.random.IntN(len(colours))] }

// fill rasterises only the box around a shape, which keeps a small one quick.
func (c *canvas) fill(with *image.Uniform, shape []point) {
	var area image.Rectangle
	for _, p := range shape {
		x, y := int(p.x)+pictureWidth/2, int(p.y)+pictureHeight/2
		area = area.Union(image.Rect(x-1, y-1, x+2, y+2))
	}
	if area = area.Intersect(c.Bounds()); area.Empty() {
		return
	}
	pen := vector.NewRasterizer(area.Dx(), area.Dy())
	for i, p := range shape {
		move := lo.Ternary(i == 0, pen.MoveTo, pen.LineTo)
		move(float32(p.x)+float32(pictureWidth/2-area.Min.X), float32(p.y)+float32(pictureHeight/2-area.Min.Y))
	}
	pen.ClosePath()
	pen.Draw(c.RGBA, area, with, image.Point{})
}

func (c *canvas) solid(rgb uint32, shape []point) { c.fill(paint(rgb, 255), shape) }

func box(x, y, width, height float64) []point {
	return []point{{x, y}, {x + width, y}, {x + width, y + height}, {x, y + height}}
}

// arc goes around an ellipse, from one part of a turn to another.
func arc(x, y, across, down, from, to float64) []point {
	const steps = 64
	return lo.Times(steps+1, func(i int) point {
		sin, cos := math.Sincos(2 * math.Pi * (from + (to-from)*float64(i)/steps))
		return point{x + across*cos, y + down*sin}
	})
}

func disc(x, y, radius float64) []point { return arc(x, y, radius, radius, 0, 1) }

// dish draws rings inside each other, with a shadow.
func (c *canvas) dish(radius float64, rings ...uint32) {
	c.fill(paint(0, 40), disc(10, 12, radius))
	for i, rgb := range rings {
		c.solid(rgb, disc(0, 0, radius-16*float64(i)))
	}
}

// scatter drops small discs within an ellipse.
func (c *canvas) scatter(count int, x, across, down, radius float64, colours ...uint32) {
	for range count {
		sin, cos := math.Sincos(2 * math.Pi * c.random.Float64())
		far := math.Sqrt(c.random.Float64())
		c.solid(c.oneOf(colours...), disc(x+far*across*cos, far*down*sin, radius))
	}
}

func (c *canvas) chopsticks() {
	for _, x := range []float64{232, 254} {
		c.solid(0xb5793f, []point{{x + 22, -200}, {x + 34, -200}, {x + 5, 205}, {x, 205}})
	}
}
