package api

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/tandian/tandian/internal/platform/fault"
)

// maxSpooled bounds the temporary files of all uploads together.
const maxSpooled = 512 << 20

var errTooManyUploads = fault.New(fault.Unavailable, "too many uploads are waiting; try again")

// spool is a temporary file in which one request's uploads wait to be redrawn.
type spool struct {
	// total counts the bytes of all spools as they arrive, so that a client cannot hold room by merely announcing a file.
	total   *atomic.Int64
	log     *slog.Logger
	release func()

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
	if s.file == nil {
		s.file, err = createUnnamed()
	}
	if err == nil {
		written, err = s.file.Write(data)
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

// close removes the file and frees its owner's slot. It does nothing to a nil spool.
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
	s.release()
}
