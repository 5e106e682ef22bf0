package shopfile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"
)

// maxRecordLines bounds the search for a quote's end.
const maxRecordLines = 200

// records parses CSV over a window of lines. encoding/csv alone lets one
// unclosed quote swallow the rows after it; with the window they are read again.
type records struct {
	source *bufio.Scanner
	// window holds the lines read but not yet consumed; the first is number line.
	window []string
	line   int
	buffer *bufio.Reader
}

func newRecords(text io.Reader) *records {
	source := bufio.NewScanner(text)
	source.Buffer(nil, maxRowBytes)
	source.Split(scanLines)
	return &records{source: source, line: 1, buffer: bufio.NewReader(nil)}
}

// scanLines also ends a line at a lone CR, as Excel's "CSV (Macintosh)" does.
func scanLines(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexAny(data, "\r\n"); i >= 0 && i+1 < len(data) && data[i] == '\r' && data[i+1] != '\n' {
		return i + 1, data[:i], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// has reports whether the window reaches offset, reading on if need be.
func (r *records) has(offset int) bool {
	// After a failed read the scanner still offers a cut-off line: leave it.
	for len(r.window) <= offset && r.source.Scan() && r.source.Err() == nil {
		r.window = append(r.window, r.source.Text())
	}
	return offset < len(r.window)
}

func (r *records) consume(lines int) {
	clear(r.window[:lines])
	r.window = r.window[lines:]
	r.line += lines
}

// err is why has stopped before the end of the file, if it did.
func (r *records) err() error {
	if errors.Is(r.source.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MiB", r.line+len(r.window), maxRowBytes>>20)
	}
	if err := r.source.Err(); err != nil {
		return fmt.Errorf("line %d: %w", r.line+len(r.window), err)
	}
	return nil
}

type record struct {
	values []string
	lines  int
	// strayQuote is set when the quotes break CSV's rules, and values is a guess.
	strayQuote bool
}

// at parses the record that starts at offset in the window.
func (r *records) at(offset int, separator rune) record {
	first := r.window[offset]
	if !strings.Contains(first, `"`) {
		return record{values: strings.Split(first, string(separator)), lines: 1}
	}
	feed := &lineFeed{records: r, offset: offset}
	if values, err := r.parse(feed, separator, false); err == nil {
		return record{values: values, lines: feed.lines}
	}
	values, _ := r.parse(strings.NewReader(first), separator, true) // lazy quotes accept any line
	return record{values: values, lines: 1, strayQuote: true}
}

func (r *records) parse(text io.Reader, separator rune, lazyQuotes bool) ([]string, error) {
	r.buffer.Reset(text)
	parser := csv.NewReader(r.buffer)
	parser.Comma = separator
	parser.LazyQuotes = lazyQuotes
	parser.TrimLeadingSpace = separator != '\t'
	return parser.Read()
}

// lineFeed hands the parser one line at a time, to count those it takes.
type lineFeed struct {
	records       *records
	offset, lines int
	size          int
	rest          string
}

func (f *lineFeed) Read(into []byte) (int, error) {
	if f.rest == "" {
		if f.lines == maxRecordLines || f.size > maxRowBytes || !f.records.has(f.offset+f.lines) {
			return 0, io.EOF
		}
		f.rest = f.records.window[f.offset+f.lines] + "\n"
		f.size += len(f.rest)
		f.lines++
	}
	n := copy(into, f.rest)
	f.rest = f.rest[n:]
	return n, nil
}
