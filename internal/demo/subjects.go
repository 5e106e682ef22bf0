package demo

const (
	china  = 0xfdfaf4
	green  = 0x5f9e4a
	chilli = 0xd43d22
)

func drawNoodles(c *canvas) {
	c.dish(196, c.oneOf(0x27577d, 0xb2402f, 0x33312f), china, c.oneOf(0xd9a152, 0xc2692e))
	for radius := 128.0; radius > 12; radius -= 13 {
		from, x := c.random.Float64(), 10*c.random.Float64()-16
		c.solid(0xf8e6b4, append(arc(x, 6, radius, radius, from, from+0.85), arc(x, 6, radius-9, radius-9, from+0.85, from)...))
	}
	c.solid(china, arc(70, -62, 46, 38, 0, 1))
	c.solid(0xf4a51c, disc(72, -60, 21))
	c.scatter(4, -70, 34, 80, 30, 0x8d4f36, 0x9f5d40)
	c.scatter(26, 0, 120, 120, 6, green, 0x86bb5e)
	c.chopsticks()
}

func drawDumplings(c *canvas) {
	c.dish(200, 0xc9974f, 0xe3bd7c, 0xf1dfb8)
	for _, at := range append(arc(0, 0, 104, 104, 0, 64.0/6)[:6], point{}) {
		c.fill(paint(0, 30), disc(at.x+4, at.y+5, 48))
		c.solid(china, disc(at.x, at.y, 47))
		for _, edge := range arc(at.x, at.y, 40, 40, c.random.Float64(), 6.9)[:10] {
			c.solid(0xe4d7c0, []point{{at.x - 2, at.y - 2}, {at.x + 2, at.y + 2}, edge})
		}
		c.solid(0xef8f2f, disc(at.x, at.y, 7))
	}
	c.chopsticks()
}

func drawHotpot(c *canvas) {
	c.solid(0x8d8f94, box(-240, -34, 480, 68))
	c.dish(204, 0xb9bcc2, 0x8d8f94, 0xb92c17)
	c.solid(0xf3e3c2, arc(0, 0, 172, 172, -0.25, 0.25))
	c.scatter(44, -80, 62, 118, 8, 0x7d160c, 0xee6a2c, chilli)
	c.scatter(8, 80, 52, 106, 22, 0xa9805b, china, 0x86bb5e)
	c.scatter(9, 80, 60, 116, 5, chilli)
	c.solid(0xb9bcc2, box(-6, -184, 12, 368))
}

func drawFish(c *canvas) {
	c.fill(paint(0, 40), arc(10, 12, 276, 166, 0, 1))
	c.solid(c.oneOf(0x27577d, 0x4e8577), arc(0, 0, 276, 166, 0, 1))
	c.solid(china, arc(0, 0, 262, 152, 0, 1))
	c.solid(0xc08a4a, arc(0, 0, 208, 106, 0, 1))
	c.solid(0x7f8f98, []point{{110, 0}, {216, -64}, {196, 0}, {216, 64}})
	c.solid(0xaab7bd, arc(-26, 0, 164, 68, 0, 1))
	c.solid(china, disc(-140, -14, 13))
	c.solid(0x33312f, disc(-140, -14, 6))
	c.scatter(40, 0, 92, 46, 6, green, 0xf3d67a, chilli, green)
}

func drawCup(c *canvas) {
	glaze, drink := c.oneOf(china, 0x4e8577, 0xd8734a), c.oneOf(0x9a5c2f, 0x7b4524, 0x8fae5a)
	c.dish(188, glaze)
	c.fill(paint(0, 40), disc(6, 8, 134))
	c.solid(0xeee7da, arc(142, 0, 52, 20, 0, 1))
	c.solid(china, disc(0, 0, 128))
	c.solid(drink, disc(0, 0, 110))
	for _, shape := range [][]point{disc(-26, -18, 32), disc(26, -18, 32), {{-52, 1}, {0, -14}, {52, 1}, {0, 62}}} {
		c.solid(0xf8ecd6, shape)
	}
	c.scatter(7, -252, 34, 130, 11, 0x4a2a17)
}

func drawBread(c *canvas) {
	c.fill(paint(0, 40), box(-240, -158, 500, 340))
	c.solid(0xdcb57e, box(-250, -170, 500, 340))
	for _, y := range []float64{-76, 76} {
		c.solid(c.oneOf(0xa85f26, 0xbf7a35, 0x7c4622), arc(0, y, 210, 62, 0, 1))
		for x := -124.0; x < 130; x += 62 {
			c.solid(0xf3dba6, []point{{x + 20, y - 38}, {x + 9, y + 4}, {x - 20, y + 38}, {x - 9, y - 4}})
		}
	}
	c.scatter(50, 0, 230, 150, 2.5, china)
}

func drawGlass(c *canvas) {
	c.fill(paint(0x1b1530, 215), box(-320, -240, 640, 480))
	c.scatter(18, 0, 310, 230, 9, 0xf4c05a, 0x6d5a9c, 0xb7577a)
	c.solid(0xf3d24f, disc(122, -132, 46))
	c.solid(0xdfe8ee, []point{{-150, -130}, {150, -130}, {7, 40}, {7, 168}, {80, 186}, {-80, 186}, {-7, 168}, {-7, 40}})
	c.solid(c.oneOf(0xe8604c, 0xf0a23c, 0x59b8a0), []point{{-116, -106}, {116, -106}, {0, 30}})
	c.solid(0x8c1d2f, disc(-12, -44, 19))
}

func drawBooks(c *canvas) {
	for _, shelf := range []float64{-20, 200} {
		for x := -290.0; x < 250; {
			width, height := 30+26*c.random.Float64(), 120+62*c.random.Float64()
			c.solid(c.oneOf(0x27577d, 0xb2402f, 0x4e8577, 0xe2a33b, china, 0x5b4a73), box(x, shelf-height, width, height))
			c.fill(paint(0xffffff, 110), box(x+5, shelf-height+20, width-10, 9))
			x += width + 3
		}
		c.solid(0x6b4328, box(-320, shelf, 640, 18))
	}
}
