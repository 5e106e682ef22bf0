// Package shopfile reads shops from CSV and GeoJSON as people really save
// them. It streams, and knows nothing of the stores.
package shopfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/currency"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxRowBytes bounds one CSV row or GeoJSON feature, and so the reader's memory.
const maxRowBytes = 8 << 20

// Options say what a file cannot say for itself.
type Options struct {
	// Columns maps a field to its header, where that is not a usual spelling.
	Columns map[string]string
	// Encoding is a WHATWG label. Empty means UTF-8; a byte-order mark wins.
	Encoding string
	// Type is the type of rows that have none.
	Type string
	// Currency is the one that prices are in.
	Currency currency.Unit
	// Note receives remarks about the file as a whole.
	Note func(string)
}

// Shop is one usable row.
type Shop struct {
	// ID is the file's own identifier, if it has one.
	ID                  string
	Name, Type          string
	Latitude, Longitude float64
	Address, Area       Cell[string]
	Hours               Cell[string]
	// Price is in minor units.
	Price Cell[int]
}

// Cell is an optional value. It tells an empty cell, which clears what is
// stored, from a missing column, which keeps it.
type Cell[T comparable] struct {
	Value           T
	InFile, IsEmpty bool
}

// Row is a Shop, or the Problem that keeps it from being one.
type Row struct {
	Place   Place
	Shop    Shop
	Problem error
}

// Place is where a row starts. Feature counts from 1 in GeoJSON, which is
// often one long line, and is 0 in CSV.
type Place struct{ Line, Feature int }

func (p Place) String() string {
	if p.Feature > 0 {
		return fmt.Sprintf("line %d (feature %d)", p.Line, p.Feature)
	}
	return fmt.Sprintf("line %d", p.Line)
}

var startsAsJSON = regexp.MustCompile(`^\s*(\{|\[\s*[\]{])`)

// Read calls each for every row of a CSV or GeoJSON file, in order. An error
// means that the rest of the file cannot be read, or is one that each returned.
func Read(file io.Reader, options Options, each func(Row) error) error {
	names, err := newNames(options.Columns)
	if err != nil {
		return err
	}
	decoded, err := Decode(file, options.Encoding)
	if err != nil {
		return err
	}
	text := bufio.NewReader(transform.NewReader(decoded, encoding.UTF8Validator))
	start, err := text.Peek(512)
	switch {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		return errors.New("this is a workbook or a zip archive; save the sheet as CSV")
	case err != nil && !errors.Is(err, io.EOF):
		return explainEncoding(err)
	case startsAsJSON.Match(start):
		return explainEncoding(readGeoJSON(text, names, options, each))
	default:
		return explainEncoding(readCSV(text, names, options, each))
	}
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

// ErrNotUTF8 tells the operator how to read a file in another encoding.
var ErrNotUTF8 = errors.New("the text is not UTF-8; name its encoding, such as --encoding gbk or --encoding windows-1252")

func explainEncoding(err error) error {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		return ErrNotUTF8
	}
	return err
}
