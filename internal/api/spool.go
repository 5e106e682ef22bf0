package api

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	// maxSpooled bounds the temporary files of all uploads together.
	maxSpooled = 512 << 20
	// spoolRate is in bytes a second for each core, and is faster than images are redrawn. Without it, a few
	// uploads on a fast network would never wait, and would keep other requests from running.
	spoolRate = 16 << 20
	// syncEvery sends a spool to the disk in small steps. The system would write many files in one burst, and a
	// database on the same disk could not commit meanwhile.
	syncEvery = 512 << 10
)

func newSpoolPace() *rate.Limiter {
	return rate.NewLimiter(rate.Limit(spoolRate*runtime.GOMAXPROCS(0)), 1<<20)
}

var errTooManyUploads = fault.New(fault.Unavailable, "too many uploads are waiting; try again")

// spool is a temporary file in which one request's uploads wait for their turn.
type spool struct {
	// total counts the bytes of all spools as they arrive, so that a client cannot hold room by merely announcing a file.
	total   *atomic.Int64
	pace    *rate.Limiter
	log     *slog.Logger
	endTurn func()

	file *os.File
	size int64
}

// add copies an upload to the end of the spool.
func (s *spool) add(upload io.Reader) (*io.SectionReader, error) {
	start := s.size
	size, err := io.Copy(s, upload)
	return io.NewSectionReader(s.file, start, size), err
}

// Write fails only with a *fault.Error, which tells its failures from the client's.
func (s *spool) Write(data []byte) (written int, err error) {
	s.size += int64(len(data))
	if s.total.Add(int64(len(data))) > maxSpooled {
		return 0, errTooManyUploads
	}
	time.Sleep(s.pace.ReserveN(time.Now(), len(data)).Delay())
	if s.file == nil {
		s.file, err = createUnnamed()
	}
	if err == nil {
		written, err = s.file.Write(data)
	}
	if err == nil && s.size/syncEvery > (s.size-int64(written))/syncEvery {
		err = s.file.Sync()
	}
	if err != nil {
		return written, fault.Outage(fmt.Errorf("keeping an upload in a temporary file: %w", err))
	}
	return written, nil
}

// createUnnamed returns a temporary file that has no name, so that the system frees it however the process ends. It
// may hold a photo with the place where it was taken.
func createUnnamed() (*os.File, error) {
	file, err := os.CreateTemp("", "tandian-upload-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Windows refuses while the file is open, and close removes it there.
	return file, nil
}

// close removes the file and ends its owner's turn. It does nothing to a nil spool.
func (s *spool) close() {
	if s == nil {
		return
	}
	if s.file != nil {
		if err := errors.Join(s.file.Close(), os.RemoveAll(s.file.Name())); err != nil {
			s.log.Warn("an upload's temporary file was not removed", "cause", err.Error())
		}
	}
	s.total.Add(-s.size)
	s.endTurn()
}
