package media

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandian/tandian/internal/platform/fault"
)

// Folder is Storage in a directory.
type Folder string

// drafts is the subfolder in which a file is written. One that a crash leaves there is deleted with its image.
const drafts = ".drafts"

// Put makes the file appear whole or not at all. A failure, such as a full disk, is an outage.
func (f Folder) Put(ctx context.Context, name, contentType string, content []byte) error {
	return f.PutStream(ctx, name, contentType, bytes.NewReader(content))
}

// PutStream is Put for content of unknown length.
func (f Folder) PutStream(_ context.Context, name, _ string, content io.Reader) error {
	if err := f.write(name, content); err != nil {
		return fault.Outage(err)
	}
	return nil
}

func (f Folder) write(name string, content io.Reader) error {
	if err := os.MkdirAll(f.path(drafts), 0o750); err != nil {
		return err
	}
	draft, err := os.CreateTemp(f.path(drafts), name+"-")
	if err != nil {
		return err
	}
	_, err = io.Copy(draft, content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), f.path(name))
}

// Open opens a stored file.
func (f Folder) Open(_ context.Context, name string) (io.ReadSeekCloser, error) {
	return os.Open(f.path(name))
}

// Delete removes a stored file and its drafts.
func (f Folder) Delete(_ context.Context, name string) error {
	unfinished, err := fs.Glob(os.DirFS(string(f)), drafts+"/"+name+"-*")
	if err != nil {
		return err
	}
	for _, file := range append(unfinished, name) {
		if err := os.Remove(f.path(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (f Folder) path(name string) string { return filepath.Join(string(f), name) }
