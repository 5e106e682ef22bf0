package picture

import (
	"bytes"
	"context"
	"encoding/binary"
	"image"
	"image/jpeg"
	"io"
	"iter"
	"slices"
)

// JPEG's markers, each of which follows the byte 0xFF.
const (
	baselineFrame    = 0xC0
	progressiveFrame = 0xC2
	huffmanTables    = 0xC4
	firstRestart     = 0xD0
	startOfImage     = 0xD8
	endOfImage       = 0xD9
	startOfScan      = 0xDA
	quantizers       = 0xDB
	restartInterval  = 0xDD
	profileChunk     = 0xE2
)

// componentsAt is where a frame lists its components, in three bytes each: ID, sampling factors and quantizer.
const componentsAt = 6

func (p *Plan) decodeJPEG(ctx context.Context) (image.Image, error) {
	if frame, misread := misreadFrame(p.content); misread {
		return p.decodeInTwoParts(ctx, frame)
	}
	return decodeEnded(ctx, p.content)
}

// decodeEnded supplies the end marker, which some cameras leave out. A file that lacks pixels still fails.
func decodeEnded(ctx context.Context, file []byte) (image.Image, error) {
	return jpeg.Decode(interruptible{ctx, io.MultiReader(bytes.NewReader(file), bytes.NewReader([]byte{0xFF, endOfImage}))})
}

// segment is one part of a JPEG file.
type segment struct {
	marker byte
	body   []byte
	// whole is the segment as it stands in the file, with the coded pixels that follow a scan's header.
	whole []byte
}

func (s segment) isFrame() bool {
	return s.marker >= baselineFrame && s.marker <= progressiveFrame && len(s.body) > componentsAt
}

// segments walks a file as Go's decoder does, as far as it is whole.
func segments(file []byte) iter.Seq[segment] {
	return func(yield func(segment) bool) {
		rest := file[nextSegment(file, 0):]
		for len(rest) >= 4 && rest[1] != endOfImage {
			end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
			if end < 4 || end > len(rest) {
				return
			}
			next := nextSegment(rest, end)
			if !yield(segment{marker: rest[1], body: rest[4:end], whole: rest[:next]}) {
				return
			}
			rest = rest[next:]
		}
	}
}

// nextSegment skips coded pixels, padding, and the markers that have no content.
func nextSegment(file []byte, from int) int {
	for i := from; i+1 < len(file); i++ {
		marker := file[i+1]
		if file[i] == 0xFF && marker != 0 && marker != 0xFF && (marker < firstRestart || marker > startOfImage) {
			return i
		}
	}
	return len(file)
}

func newSegment(marker byte, body ...byte) []byte {
	return slices.Concat(binary.BigEndian.AppendUint16([]byte{0xFF, marker}, uint16(len(body)+2)), body)
}
