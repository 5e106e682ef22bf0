package api

import (
	"cmp"
	"io"
	"net/http"

	"github.com/tandian/tandian/internal/platform/fair"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/ident"
	"github.com/tandian/tandian/internal/platform/site"
)

// ledgerCost is how many requests of an allowance one file counts as.
const ledgerCost = 50

// serveLedger sends the file that `tandian export ledger` prints, to those who may read the ledger.
func (s *Server) serveLedger(w http.ResponseWriter, r *http.Request) {
	out := &startedWriter{Writer: w}
	w.Header().Set("Content-Type", "text/csv; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	err := s.writeLedger(r, out)
	if err == nil {
		return
	}
	failure := fault.Public(err)
	if failure.Cause != nil {
		s.options.Log.Warn("the ledger could not be sent", "cause", err.Error())
	}
	if out.started {
		panic(http.ErrAbortHandler) // A file that has been cut short must not look whole.
	}
	statuses := map[fault.Code]int{
		fault.BadUserInput: http.StatusBadRequest, fault.Unauthenticated: http.StatusUnauthorized,
		fault.Forbidden: http.StatusForbidden, fault.RateLimited: http.StatusTooManyRequests,
	}
	http.Error(w, failure.Message, cmp.Or(statuses[failure.Code], http.StatusServiceUnavailable))
}

func (s *Server) writeLedger(r *http.Request, out io.Writer) error {
	features, query := s.options.Features, r.URL.Query()
	by, err := s.admit(r.Context(), s.callerOf(r))
	if err != nil {
		return err
	}
	from, badFrom := site.ParseDay("from", query.Get("from"))
	to, badTo := site.ParseDay("to", query.Get("to"))
	if err := cmp.Or(badFrom, badTo, s.count(r.Context(), requests, by, ledgerCost)); err != nil {
		return err
	}
	var shopID *int64
	if query.Has("shopId") {
		shopID = new(features.IDs.Decode(ident.Shop, query.Get("shopId")))
	}
	return features.Orders.WriteLedger(fair.With(r.Context(), by.Caller()), by, from, to, shopID, out)
}

// startedWriter notes whether anything has been written.
type startedWriter struct {
	io.Writer
	started bool
}

func (w *startedWriter) Write(p []byte) (int, error) {
	w.started = true
	return w.Writer.Write(p)
}
