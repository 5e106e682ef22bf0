package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"net/url"

	"github.com/tandian/tandian/internal/platform/fault"
)

// maxBody bounds a JSON body, a URL and a WebSocket message.
const maxBody = 256 << 10

// request is a GraphQL request from any transport.
type request struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
	Extensions    struct {
		PersistedQuery *persistedQuery `json:"persistedQuery"`
	} `json:"extensions"`

	// readOnly is set for a GET.
	readOnly bool
	files    int
	// spool holds the files, if there are any.
	spool *spool
}

// malformed is a request that HTTP itself refuses, whatever the client accepts.
type malformed struct {
	status int
	cause  *fault.Error
}

func (m malformed) Error() string { return m.cause.Message }
func (m malformed) Unwrap() error { return m.cause }

func refuse(status int, format string, args ...any) error {
	code := fault.BadUserInput
	if status == http.StatusRequestEntityTooLarge {
		code = fault.QueryTooComplex
	}
	return malformed{status, fault.New(code, format, args...)}
}

// readRequest reads a GET or a POST. The caller must close the result's spool.
func (s *Server) readRequest(w http.ResponseWriter, r *http.Request, from caller) (*request, error) {
	switch r.Method {
	case http.MethodGet:
		return readURL(r.URL)
	case http.MethodPost:
	default:
		return nil, refuse(http.StatusMethodNotAllowed, "use GET or POST")
	}
	switch mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType {
	case plainJSON:
		return readBody(http.MaxBytesReader(w, r.Body, maxBody))
	case "multipart/form-data":
		return s.readUpload(w, r, from)
	default:
		return nil, refuse(http.StatusUnsupportedMediaType, "send Content-Type: application/json, or multipart/form-data for an upload")
	}
}

func readBody(body io.Reader) (*request, error) {
	text, err := io.ReadAll(body)
	if err != nil {
		return nil, unreadable(err)
	}
	in := &request{}
	return in, decode("the body", text, in)
}

func readURL(address *url.URL) (*request, error) {
	in := &request{readOnly: true}
	parameters := address.Query()
	in.Query, in.OperationName = parameters.Get("query"), parameters.Get("operationName")
	for name, into := range map[string]any{"variables": &in.Variables, "extensions": &in.Extensions} {
		if text := parameters.Get(name); text != "" {
			if err := decode("the parameter "+name, []byte(text), into); err != nil {
				return nil, err
			}
		}
	}
	return in, nil
}

func unreadable(err error) error {
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refuse(http.StatusRequestEntityTooLarge, "the body is larger than %d KB", tooLarge.Limit>>10)
	}
	return refuse(http.StatusBadRequest, "the body is cut short or malformed")
}

// decode never quotes the text back.
func decode(what string, text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err := decoder.Decode(into)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return refuse(http.StatusBadRequest, "%s must be one JSON object", what)
		}
		return refuse(http.StatusBadRequest, "%.100s in %s has the wrong JSON type", wrong.Field, what)
	}
	if err != nil || len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return refuse(http.StatusBadRequest, "%s is not valid JSON", what)
	}
	return nil
}
