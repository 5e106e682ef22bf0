package shopfile

import (
	"bytes"
	"fmt"
	"io"
)

// lineCounter turns the decoder's offsets into lines. It keeps only the text
// that the decoder has read ahead.
type lineCounter struct {
	source io.Reader
	ahead  bytes.Buffer
	offset int64
	line   int
}

func (c *lineCounter) Read(into []byte) (int, error) {
	if c.ahead.Len() > maxRowBytes {
		return 0, fmt.Errorf(`one object is larger than %d MiB; if it holds the list of shops, rename that list to "data"`, maxRowBytes>>20)
	}
	n, err := c.source.Read(into[:min(len(into), 64<<10)])
	c.ahead.Write(into[:n])
	return n, err
}

// lineAt must be called with offsets that do not decrease.
func (c *lineCounter) lineAt(offset int64) int {
	c.line += bytes.Count(c.ahead.Next(int(offset-c.offset)), []byte("\n"))
	c.offset = offset
	return c.line
}
