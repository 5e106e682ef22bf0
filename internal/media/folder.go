package media

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Folder is Storage in a directory.
type Folder string

// Put makes the file appear whole or not at all.
func (f Folder) Put(_ context.Context, name, _ string, content []byte) error {
	if err := os.MkdirAll(string(f), 0o750); err != nil {
		return err
	}
	draft, err := os.CreateTemp(string(f), ".draft-")
	if err != nil {
		return err
	}
	_, err = draft.Write(content)
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return errors.Join(err, os.Remove(draft.Name()))
	}
	return os.Rename(draft.Name(), filepath.Join(string(f), name))
}

// Open opens a stored file.
func (f Folder) Open(_ context.Context, name string) (io.ReadSeekCloser, error) {
	return os.Open(filepath.Join(string(f), name))
}

// Delete removes a stored file.
func (f Folder) Delete(_ context.Context, name string) error {
	if err := os.Remove(filepath.Join(string(f), name)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
