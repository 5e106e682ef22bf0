package picture

import (
	"context"
	"io"
	"time"

	"github.com/tandian/tandian/internal/platform/input"
	"github.com/tandian/tandian/internal/platform/tuning"
)

// timeout stops a file that is made to be slow, such as a JPEG with thousands of scans. Pauses do not count.
const timeout = 15 * time.Second

// ErrTooSlow refuses a file that ran out of time.
var ErrTooSlow = input.Refuse("file", "takes too long to decode; save it as an ordinary JPEG")

// checkpoint is called often during the work. It may pause for requests, and it fails if the work must stop.
type checkpoint func() error

func newCheckpoint(ctx context.Context) checkpoint {
	pace := tuning.NewPace()
	return func() error {
		if pace.GiveWay() > timeout {
			return ErrTooSlow
		}
		return context.Cause(ctx)
	}
}

// interruptible takes a decoder through a checkpoint. It reads little at a time, since a few bytes can mean much work.
type interruptible struct {
	check checkpoint
	from  io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if err := r.check(); err != nil {
		return 0, err
	}
	return r.from.Read(buffer[:min(len(buffer), 256)])
}
