package picture

import (
	"context"
	"errors"
	"image"
	"math"
	"math/bits"
	"slices"
)

// In a progressive JPEG, most scans hold one component, and their restart interval counts its 8 by 8 blocks. Go's
// decoder counts groups of blocks there, so it loses its place wherever brightness is finer than colour. It reads a
// grey picture correctly. So the scans of brightness are decoded as a grey picture, apart from the other scans.

// misreadFrame returns the frame header of a file that has this trouble.
func misreadFrame(file []byte) (frame []byte, misread bool) {
	const threeComponents, oneBlockEach = componentsAt + 3*3, 0x11
	for part := range segments(file) {
		switch {
		case part.isFrame():
			frame = part.body
			if part.marker != progressiveFrame || len(frame) != threeComponents || frame[componentsAt+1] == oneBlockEach {
				return nil, false
			}
		case part.marker == restartInterval && !slices.Equal(part.body, []byte{0, 0}):
			misread = true
		}
	}
	return frame, misread && frame != nil
}

func (p *Plan) decodeInTwoParts(ctx context.Context, frame []byte) (image.Image, error) {
	parts := splitByComponent(p.content, frame)
	decoded, err := decodeEnded(ctx, parts.colour)
	if err != nil {
		return nil, err
	}
	colour, ok := decoded.(*image.YCbCr)
	if !ok {
		return nil, errors.New("a progressive JPEG with restart markers must be in YCbCr")
	}
	if parts.meansAreWithColour {
		parts.grey = append(parts.grey, scanOfMeans(colour, frame[componentsAt], parts.meanStep)...)
	}
	if decoded, err = decodeEnded(ctx, parts.grey); err != nil {
		return nil, err
	}
	grey, ok := decoded.(*image.Gray)
	if !ok {
		return nil, errors.New("its brightness cannot be read")
	}
	colour.Y, colour.YStride = grey.Pix, grey.Stride
	return colour, nil
}

// splitFile is two JPEG files.
type splitFile struct {
	colour, grey []byte
	// meansAreWithColour is true if each block's mean brightness shares a scan with colour, as is usual.
	meansAreWithColour bool
	// meanStep is the quantizer of those means.
	meanStep int
}

func splitByComponent(file, frame []byte) splitFile {
	brightness, quantizer := frame[componentsAt], frame[componentsAt+2]
	parts := splitFile{colour: []byte{0xFF, startOfImage}, grey: []byte{0xFF, startOfImage}, meanStep: 1}
	for part := range segments(file) {
		switch {
		case part.isFrame():
			parts.colour = append(parts.colour, part.whole...)
			greyFrame := slices.Concat(frame[:componentsAt-1], []byte{1, brightness, 0x11, quantizer})
			parts.grey = append(parts.grey, newSegment(progressiveFrame, greyFrame...)...)
		case part.marker != startOfScan:
			parts.colour, parts.grey = append(parts.colour, part.whole...), append(parts.grey, part.whole...)
			if step := firstStep(part, quantizer); step > 0 {
				parts.meanStep = step
			}
		case len(part.body) > 1 && part.body[0] == 1 && part.body[1] == brightness:
			parts.grey = append(parts.grey, part.whole...)
		default:
			parts.colour = append(parts.colour, part.whole...)
			parts.meansAreWithColour = parts.meansAreWithColour || len(part.body) > 1 && part.body[1] == brightness
		}
	}
	return parts
}

// firstStep returns the first entry of a quantization table, or 0 if the segment does not define that table.
func firstStep(part segment, table byte) (step int) {
	for rest := part.body; part.marker == quantizers && len(rest) > 64; {
		id, first, length := rest[0]&0xF, int(rest[1]), 1+64
		if wide := rest[0]>>4 != 0; wide {
			first, length = first<<8|int(rest[2]), 1+2*64
		}
		if id == table {
			step = first
		}
		rest = rest[min(length, len(rest)):]
	}
	return step
}

// scanOfMeans encodes the mean brightness of each block for the grey file. The blocks are flat, since the scans
// with their detail were left out, so any pixel gives the mean.
func scanOfMeans(flat *image.YCbCr, component byte, step int) []byte {
	// A difference is coded as its length in bits, which this table spells in four bits, and then those bits.
	const lengths, codeBits = 12, 4
	table := make([]byte, 1+16)
	table[codeBits] = lengths
	for length := range byte(lengths) {
		table = append(table, length)
	}
	scan := bitWriter{bytes: slices.Concat(newSegment(restartInterval, 0, 0), newSegment(huffmanTables, table...),
		newSegment(startOfScan, 1, component, 0, 0, 0, 0))}
	previous := 0
	for y := 0; y < flat.Rect.Dy(); y += 8 {
		for x := 0; x < flat.Rect.Dx(); x += 8 {
			mean := int(math.Round(8 * (float64(flat.Y[flat.YOffset(x, y)]) - 128) / float64(step)))
			difference := mean - previous
			length := bits.Len(uint(max(difference, -difference)))
			if difference < 0 {
				difference--
			}
			scan.write(length, codeBits)
			scan.write(difference, length)
			previous = mean
		}
	}
	scan.write(-1, 7) // fills the last byte
	return scan.bytes
}

type bitWriter struct {
	bytes          []byte
	pending, count int
}

// write adds the lowest bits of value. In a scan, a zero follows each 0xFF, so that it is not taken for a marker.
func (w *bitWriter) write(value, length int) {
	w.pending = w.pending<<length | value&(1<<length-1)
	for w.count += length; w.count >= 8; w.count -= 8 {
		full := byte(w.pending >> (w.count - 8))
		if w.bytes = append(w.bytes, full); full == 0xFF {
			w.bytes = append(w.bytes, 0)
		}
	}
}
