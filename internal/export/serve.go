package export

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"regexp"
	"strings"
	"time"

	entdataexport "github.com/tandian/tandian/ent/dataexport"
	"github.com/tandian/tandian/internal/platform/fair"
)

var fileName = regexp.MustCompile(`^tandian-[A-Z2-7]{26}\.zip$`)

// ServeHTTP serves the archives under PathPrefix. Their names are their only key.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	name := strings.TrimPrefix(r.URL.Path, PathPrefix)
	file, err := s.open(r.Context(), name)
	if errors.Is(err, fs.ErrNotExist) {
		http.Error(w, "there is no such export, or it has expired", http.StatusNotFound)
		return
	}
	if err != nil {
		s.log.Warn("an export could not be read", "cause", strings.ReplaceAll(err.Error(), name, "FILE"))
		http.Error(w, "the export is unavailable for now; try again", http.StatusServiceUnavailable)
		return
	}
	defer file.Close()
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", `attachment; filename="my-data.zip"`)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(downloadTimeout))
	http.ServeContent(w, r, "", time.Time{}, file)
}

func (s *Service) open(ctx context.Context, name string) (io.ReadSeekCloser, error) {
	if !fileName.MatchString(name) {
		return nil, fs.ErrNotExist
	}
	// All downloads count as one caller, so that guesses cannot take the pool.
	asking, cancel := context.WithTimeout(fair.With(ctx, fair.Caller{Address: PathPrefix}), 5*time.Second)
	defer cancel()
	ready, err := s.db.Ent().DataExport.Query().Where(entdataexport.File(name), entdataexport.ExpiresAtGT(time.Now())).Exist(asking)
	if err != nil || !ready {
		return nil, cmp.Or(err, fs.ErrNotExist)
	}
	return s.storage.Open(ctx, name)
}
