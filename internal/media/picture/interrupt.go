package picture

import (
	"context"
	"io"
	"time"

	"github.com/tandian/tandian/internal/platform/input"
)

// timeout stops a file that is made to be slow, such as a JPEG with thousands of scans.
const timeout = 15 * time.Second

// ErrTooSlow refuses a file that ran out of time.
var ErrTooSlow = input.Refuse("file", "takes too long to decode; save it as an ordinary JPEG")

// interruptible stops a decoder when its context ends. It reads little at a time, since a few bytes can mean much work.
type interruptible struct {
	ctx  context.Context
	from io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := context.Cause(r.ctx); err != nil {
		return 0, err
	}
	return r.from.Read(buffer[:min(len(buffer), 256)])
}
