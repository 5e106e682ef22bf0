package shopfile

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
)

var opensJSON = regexp.MustCompile(`^\s*(\[\s*)?(\{\s*("|$)|\[$)`)

var separators = []rune{',', ';', '\t', '|'}

type csvHeader struct {
	header

	separator rune
	// start and end are the header's lines, as offsets from the top.
	start, end int
}

func (r *reader) readCSV(text io.Reader) error {
	records := newRecords(text)
	head := r.findCSVHeader(records)
	if err := records.err(); err != nil {
		return err
	}
	if len(head.names) == 0 {
		return errors.New("the file is empty")
	}
	if err := r.accept(&head.header); err != nil {
		if i := slices.IndexFunc(records.window, opensJSON.MatchString); i > 0 && !head.isComplete() {
			return fmt.Errorf("JSON seems to start on line %d; remove what stands before and after it", i+1)
		}
		return fmt.Errorf("line %d: %w", head.start+1, err)
	}

	for records.consume(head.end); records.has(0); {
		row := Row{Place: Place{Line: records.line}}
		record := records.at(0, head.separator)
		records.consume(record.lines)
		switch values := trimBlankEnd(record.values); {
		case head.isFiller(values):
			continue
		case record.strayQuote && len(record.values) < len(head.names):
			row.Problem = errors.New("a quote is not closed")
		case len(values) > len(head.names):
			row.Problem = fmt.Errorf("%d cells under %d headers; a value that contains %q needs quotes",
				len(values), len(head.names), head.separator)
		default:
			row = r.convert(head.cells(values), row.Place)
		}
		if err := r.each(row); err != nil {
			return err
		}
	}
	return records.err()
}

// findCSVHeader tries each of the first lines with each separator.
func (r *reader) findCSVHeader(records *records) csvHeader {
	best := csvHeader{header: r.newHeader(nil)}
	for offset := 0; offset < maxTitleLines && !best.isComplete() && records.has(offset); offset++ {
		for _, separator := range separators {
			record := records.at(offset, separator)
			if head := r.newHeader(record.values); head.beats(&best.header) {
				best = csvHeader{header: head, separator: separator, start: offset, end: offset + record.lines}
			}
		}
	}
	return best
}
