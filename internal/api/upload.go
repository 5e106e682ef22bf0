package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/tandian/tandian/internal/media"
)

const (
	maxUploadBody = media.MaxBytes + 1<<20
	maxFiles      = 10
)

// readUpload follows the GraphQL multipart convention. Large files wait in
// temporary files, which go when the request ends.
func readUpload(w http.ResponseWriter, r *http.Request) (*request, error) {
	r.Body = http.MaxBytesReader(w, r.Body, maxUploadBody)
	if err := r.ParseMultipartForm(maxBody); err != nil {
		return nil, unreadable(err)
	}
	context.AfterFunc(r.Context(), func() { _ = r.MultipartForm.RemoveAll() })

	operations, paths := r.PostFormValue("operations"), r.PostFormValue("map")
	if len(operations)+len(paths) > maxBody {
		return nil, refuse(http.StatusRequestEntityTooLarge, "the parts operations and map are larger than %d KB", maxBody>>10)
	}
	in := &request{}
	if err := decode("the part operations", []byte(operations), in); err != nil {
		return nil, err
	}
	var pathsOf map[string][]string
	if err := decode("the part map", []byte(paths), &pathsOf); err != nil {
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
			file, header, err := r.FormFile(part)
			if err != nil {
				return nil, refuse(http.StatusBadRequest, "the map names the file %.100q, which was not sent", part)
			}
			context.AfterFunc(r.Context(), func() { _ = file.Close() })
			in.Variables[name] = graphql.Upload{File: file, Filename: header.Filename, Size: header.Size}
		}
	}
	return in, nil
}
