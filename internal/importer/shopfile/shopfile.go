// Package shopfile reads shops from CSV, JSON and Excel files as people really save
// them. It streams, and knows nothing of the stores.
package shopfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRowBytes bounds one CSV row or JSON object, and so the reader's memory.
const maxRowBytes = 8 << 20

// Options say what a file cannot say for itself.
type Options struct {
	// Columns maps a field to its header, where that is not a usual spelling. An empty header switches the field off.
	Columns map[string]string
	// Encoding is a WHATWG label. Empty means UTF-8; a byte-order mark wins.
	Encoding string
	// Sheet names a workbook's sheet.
	Sheet string
	// Type is the type of rows that have none.
	Type       string
	PointOrder PointOrder
	// Currency is the one that prices are in.
	Currency Currency
	// Note receives remarks about the file as a whole.
	Note func(string)
}

// reader holds what all formats need.
type reader struct {
	Options

	columns *columns
	each    func(Row) error
}

// Read calls each for every row of a file, in order. The content shows the format. An error
// means that the rest of the file cannot be read, or is one that each returned.
func Read(file io.Reader, options Options, each func(Row) error) error {
	columns, err := newColumns(options.Columns)
	if err != nil {
		return err
	}
	r := &reader{Options: options, columns: columns, each: each}
	buffered := bufio.NewReader(file)
	signature, err := buffered.Peek(4)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case string(signature) == "PK\x03\x04":
		return r.readWorkbook(buffered)
	case string(signature) == "\xd0\xcf\x11\xe0":
		return errors.New("this is an old .xls workbook, or one with a password. Save it as .xlsx or CSV, with no password")
	case bytes.HasPrefix(signature, []byte("\x1f\x8b")):
		return errors.New("this file is compressed with gzip; unpack it first")
	}
	return explainEncoding(r.readText(buffered))
}

var startsAsJSON = regexp.MustCompile(`^\s*(\{|\[\s*[\]{])`)

func (r *reader) readText(file io.Reader) error {
	decoded, err := Decode(file, r.Encoding)
	if err != nil {
		return err
	}
	text := bufio.NewReader(transform.NewReader(decoded, encoding.UTF8Validator))
	start, err := text.Peek(512)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("line %d: %w", bytes.Count(start, []byte("\n"))+1, err)
	}
	if startsAsJSON.Match(start) {
		return r.readJSON(text)
	}
	return r.readCSV(text)
}

// Decode turns a file in the encoding with that label into UTF-8.
func Decode(file io.Reader, label string) (io.Reader, error) {
	source := encoding.Nop
	if label != "" {
		named, err := htmlindex.Get(label)
		if err != nil {
			return nil, fmt.Errorf("--encoding %q is unknown; try gbk, big5, shift_jis, windows-1252 or utf-16le", label)
		}
		source = named
	}
	return transform.NewReader(file, unicode.BOMOverride(source.NewDecoder())), nil
}

func explainEncoding(err error) error {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return fmt.Errorf("%w; name the file's encoding, such as --encoding gbk or --encoding windows-1252", err)
	}
	return err
}
