package api

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tandian/tandian/internal/media"
	"github.com/tandian/tandian/internal/platform/fault"
)

const (
	maxUploadBody = media.MaxBytes + 1<<20
	maxFiles      = 10
	maxParts      = 100
	// uploadsAtOnce lets a user send one file while another is redrawn, and keeps that user from filling the queue.
	uploadsAtOnce = 2
	// uploadWait is how long a user's further uploads wait, unread, and uploadReadTime how long a body may then take.
	uploadWait     = 30 * time.Second
	uploadReadTime = time.Minute
)

// form is a multipart body.
type form struct {
	// texts holds the parts "operations" and "map".
	texts map[string][]byte
	files map[string]*io.SectionReader
}

// readUpload follows the GraphQL multipart convention. The files wait on disk until the request is closed.
func (s *Server) readUpload(w http.ResponseWriter, r *http.Request, from caller) (*request, error) {
	// A form on any page can post multipart, and browsers send no preflight for it.
	if !s.allowsOrigin(r) {
		return nil, errUnlistedOrigin
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxUploadBody)
	files, err := s.awaitSpool(r.Context(), from)
	_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(uploadReadTime))
	var sent form
	if err == nil {
		sent, err = readForm(r, files)
	}
	var in *request
	if err == nil {
		in, err = sent.request()
	}
	if err != nil {
		files.close()
		_, _ = io.Copy(io.Discard, r.Body) // many clients read no answer until they have sent everything
		return nil, err
	}
	in.spool = files
	return in, nil
}

// awaitSpool waits for one of the caller's slots, which lasts until the spool is closed. A guest may not upload, and gets nil.
func (s *Server) awaitSpool(request context.Context, from caller) (*spool, error) {
	ctx, cancel := context.WithTimeout(request, uploadWait)
	defer cancel()
	by, _, err := s.identify(ctx, from)
	if err != nil || by.IsGuest() {
		return nil, err
	}
	release, err := s.uploads.Acquire(ctx, by.Caller(), 0)
	if err != nil {
		return nil, errTooManyUploads
	}
	return &spool{total: &s.spooled, log: s.options.Log, release: release}, nil
}

// readForm discards the files' content if files is nil.
func readForm(r *http.Request, files *spool) (form, error) {
	sent := form{texts: map[string][]byte{}, files: map[string]*io.SectionReader{}}
	parts, err := r.MultipartReader()
	if err != nil {
		return sent, unreadable(err)
	}
	textRoom := maxBody
	for range maxParts {
		part, err := parts.NextPart()
		if err == io.EOF { //nolint:errorlint // a body that is cut short gives a wrapped EOF
			return sent, nil
		}
		if err != nil {
			return sent, unreadable(err)
		}
		switch name := part.FormName(); {
		case part.FileName() != "" && files != nil:
			sent.files[name], err = files.add(part)
		case part.FileName() != "":
			sent.files[name] = io.NewSectionReader(strings.NewReader(""), 0, 0)
		case name == "operations" || name == "map":
			sent.texts[name], err = io.ReadAll(io.LimitReader(part, int64(textRoom)+1))
			textRoom -= len(sent.texts[name])
		}
		if _, ours := errors.AsType[*fault.Error](err); ours {
			return sent, err
		}
		if err != nil {
			return sent, unreadable(err)
		}
		if textRoom < 0 {
			return sent, refuse(http.StatusRequestEntityTooLarge, "the parts operations and map are larger than %d KB", maxBody>>10)
		}
	}
	return sent, refuse(http.StatusRequestEntityTooLarge, "the body has %d parts or more", maxParts)
}

// request puts each file into the variables that the map names.
func (f form) request() (*request, error) {
	in := &request{}
	if err := decode("the part operations", f.texts["operations"], in); err != nil {
		return nil, err
	}
	var pathsOf map[string][]string
	if err := decode("the part map", f.texts["map"], &pathsOf); err != nil {
		return nil, err
	}
	for part, paths := range pathsOf {
		for _, path := range paths {
			// The schema has uploads only as arguments, never in lists or inputs.
			name, isVariable := strings.CutPrefix(path, "variables.")
			if placeholder, declared := in.Variables[name]; !isVariable || !declared || placeholder != nil {
				return nil, refuse(http.StatusBadRequest, "the map names %.100q, which is not a null variable in operations", path)
			}
			if in.files++; in.files > maxFiles {
				return nil, refuse(http.StatusRequestEntityTooLarge, "the map names more than %d files", maxFiles)
			}
			file := f.files[part]
			if file == nil {
				return nil, refuse(http.StatusBadRequest, "the map names the file %.100q, which was not sent", part)
			}
			in.Variables[name] = graphql.Upload{File: io.NewSectionReader(file, 0, file.Size()), Size: file.Size()}
		}
	}
	return in, nil
}
