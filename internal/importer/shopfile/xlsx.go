package shopfile

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A workbook is a zip archive, which cannot be streamed, so its size is limited. Large
// sheets are unpacked to temporary files, and read from there a row at a time.
const (
	maxWorkbookBytes = 32 << 20
	maxUnpackedBytes = 256 << 20
)

func (r *reader) readWorkbook(file io.Reader) (err error) {
	packed, err := io.ReadAll(io.LimitReader(file, maxWorkbookBytes+1))
	if err != nil {
		return err
	}
	if len(packed) > maxWorkbookBytes {
		return fmt.Errorf("the workbook is larger than %d MiB; save the sheet as CSV", maxWorkbookBytes>>20)
	}
	book, err := excelize.OpenReader(bytes.NewReader(packed), excelize.Options{UnzipSizeLimit: maxUnpackedBytes})
	if book != nil {
		defer func() { err = errors.Join(err, book.Close()) }()
	}
	if err != nil {
		return fmt.Errorf("cannot open it as an .xlsx workbook (%w); save the sheet as CSV", err)
	}
	sheet, err := r.chooseSheet(book)
	if err != nil {
		return err
	}
	if err := r.readSheet(book, packed, sheet); err != nil {
		return fmt.Errorf("sheet %s: %w", quote(sheet), err)
	}
	return nil
}

// chooseSheet takes the one that --sheet names, or else the first visible one that lists shops.
func (r *reader) chooseSheet(book *excelize.File) (string, error) {
	sheets := book.GetSheetList()
	if len(sheets) == 0 {
		return "", errors.New("this zip archive is not an .xlsx workbook; unpack it, or save the sheet as CSV")
	}
	if r.Sheet != "" {
		if i := slices.IndexFunc(sheets, func(sheet string) bool { return strings.EqualFold(sheet, r.Sheet) }); i >= 0 {
			return sheets[i], nil
		}
		return "", fmt.Errorf("--sheet: no sheet is named %q; the sheets are %s", r.Sheet, quoteAll(sheets))
	}
	if len(sheets) == 1 {
		return sheets[0], nil
	}
	chosen := max(0, slices.IndexFunc(sheets, func(sheet string) bool {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			return false
		}
		head, _, err := r.findSheetHeader(book, sheet) // A chart's sheet, for one, has no rows to read.
		return err == nil && head.isComplete()
	}))
	others := slices.Delete(slices.Clone(sheets), chosen, chosen+1)
	r.Note(fmt.Sprintf("sheet: %s; not read, unless named with --sheet: %s", quote(sheets[chosen]), quoteAll(others)))
	return sheets[chosen], nil
}

func (r *reader) findSheetHeader(book *excelize.File, sheet string) (best header, line int, err error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return best, 0, err
	}
	defer rows.Close()
	best = r.newHeader(nil)
	for number := 1; number <= maxTitleLines && !best.isComplete() && rows.Next(); number++ {
		values, err := rows.Columns()
		if err != nil {
			return best, 0, err
		}
		if head := r.newHeader(values); head.beats(&best) {
			best, line = head, number
		}
	}
	return best, line, rows.Error()
}

func (r *reader) readSheet(book *excelize.File, packed []byte, sheet string) error {
	facts, err := readSheetFacts(packed, sheet)
	if err != nil {
		return fmt.Errorf("the workbook is damaged (%w); export it again, or save the sheet as CSV", err)
	}
	head, headerLine, err := r.findSheetHeader(book, sheet)
	if err != nil {
		return err
	}
	if len(head.names) == 0 {
		return errors.New("the sheet is empty")
	}
	if err := r.accept(&head); err != nil {
		return fmt.Errorf("row %d: %w", headerLine, err)
	}
	// One pass gives either what the cells hold or what they show, so two run side by side.
	heldRows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer heldRows.Close()
	shownRows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer shownRows.Close()
	for line := 1; heldRows.Next() && shownRows.Next(); line++ {
		held, heldErr := heldRows.Columns(excelize.Options{RawCellValue: true})
		shown, shownErr := shownRows.Columns()
		if err := cmp.Or(heldErr, shownErr); err != nil {
			return fmt.Errorf("row %d: %w", line, err)
		}
		if line <= headerLine || head.isFiller(held) {
			continue
		}
		values := facts.fillMerged(line, facts.markFormulas(line, head.sheetValues(held, shown)))
		row := r.convert(head.cells(values), Place{Line: line, InSheet: true})
		if err := r.each(row); err != nil {
			return err
		}
	}
	return heldRows.Error()
}

// restyledNumber is a number that a format has rounded or grouped.
var restyledNumber = regexp.MustCompile(`^-?[\d,]+\.\d+(E[-+]\d+)?$|^-?\d{1,3}(,\d{3})+$`)

// sheetValues takes coordinates and prices as they are held, since a format may round them. It
// takes the rest as shown, since there the format is part of the value: 007, or 09:30.
func (h *header) sheetValues(held, shown []string) []string {
	for f, i := range h.at {
		isNumber := slices.Contains([]field{fieldLatitude, fieldLongitude, fieldPrice}, field(f))
		if text := valueAt(shown, i); !isNumber && text != "" && i < len(held) && !restyledNumber.MatchString(text) {
			held[i] = text
		}
	}
	return held
}
