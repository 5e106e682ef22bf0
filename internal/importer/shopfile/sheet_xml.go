package shopfile

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// uncalculated stands in for a formula whose value the workbook does not hold.
const uncalculated = "#UNCALCULATED!"

// sheetFacts is what excelize's rows do not tell. They also end without an error where the XML
// is damaged, so the sheet is read through once before any row is taken.
type sheetFacts struct {
	// formulas holds, by row, the columns with a formula and no value. Rows count from 1, and columns from 0.
	formulas map[int][]int
	// merged holds, by first row, the cells that are merged with those below them.
	merged map[int][]mergedCell
	// above holds, by column, the last merged cell that began there.
	above map[int]mergedCell
}

type mergedCell struct {
	column, lastRow int
	value           string
}

type workbookXML struct {
	Sheets []struct {
		Name string `xml:"name,attr"`
		Part string `xml:"id,attr"`
	} `xml:"sheets>sheet"`
	Calculation struct {
		IsDue bool `xml:"fullCalcOnLoad,attr"`
	} `xml:"calcPr"`
}

type relationshipsXML struct {
	Parts []struct {
		ID     string `xml:"Id,attr"`
		Type   string `xml:"Type,attr"`
		Target string `xml:"Target,attr"`
	} `xml:"Relationship"`
}

type rowXML struct {
	Number int       `xml:"r,attr"`
	Cells  []cellXML `xml:"c"`
}

type cellXML struct {
	Name    string    `xml:"r,attr"`
	Type    string    `xml:"t,attr"`
	Formula *struct{} `xml:"f"`
	Value   *string   `xml:"v"`
	Inline  *struct{} `xml:"is"`
}

// isUncalculated reports whether the cell is a formula that a program wrote and no spreadsheet has worked
// out. Such programs leave no value, or else a 0 and the word that the workbook's calculation is due.
func (c cellXML) isUncalculated(isDue bool) bool {
	if c.Formula == nil || c.Inline != nil {
		return false
	}
	return c.Value == nil || *c.Value == "" && c.Type != "str" || *c.Value == "0" && isDue
}

func readSheetFacts(packed []byte, sheet string) (*sheetFacts, error) {
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, err
	}
	var root, parts relationshipsXML
	var book workbookXML
	if err := decodePart(archive, "_rels/.rels", &root); err != nil {
		return nil, err
	}
	bookPath := root.find(".", "", "/officeDocument")
	if err := decodePart(archive, bookPath, &book); err != nil {
		return nil, err
	}
	folder := path.Dir(bookPath)
	if err := decodePart(archive, path.Join(folder, "_rels", path.Base(bookPath)+".rels"), &parts); err != nil {
		return nil, err
	}
	facts := &sheetFacts{formulas: map[int][]int{}, merged: map[int][]mergedCell{}, above: map[int]mergedCell{}}
	for _, listed := range book.Sheets {
		if listed.Name != sheet {
			continue
		}
		part, err := openPart(archive, parts.find(folder, listed.Part, "/worksheet"))
		if err != nil {
			return nil, err
		}
		if err := errors.Join(facts.scan(newXMLDecoder(part), book.Calculation.IsDue), part.Close()); err != nil {
			return nil, err
		}
	}
	// A large table of texts is read as loosely as a sheet. A workbook need not have one.
	err = decodePart(archive, parts.find(folder, "", "/sharedStrings"), &struct{}{})
	if errors.Is(err, fs.ErrNotExist) {
		return facts, nil
	}
	return facts, err
}

// find returns the path of the part with that kind and, unless id is empty, that ID.
func (r relationshipsXML) find(folder, id, kind string) string {
	for _, part := range r.Parts {
		if !strings.HasSuffix(part.Type, kind) || id != "" && part.ID != id {
			continue
		}
		if absolute, ok := strings.CutPrefix(part.Target, "/"); ok {
			return absolute
		}
		return path.Join(folder, part.Target)
	}
	return ""
}

// openPart ignores case and the kind of slash, as Excel does.
func openPart(archive *zip.Reader, name string) (io.ReadCloser, error) {
	i := slices.IndexFunc(archive.File, func(file *zip.File) bool {
		return strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), name)
	})
	if i < 0 {
		return nil, fmt.Errorf("part %q: %w", name, fs.ErrNotExist)
	}
	return archive.File[i].Open()
}

func decodePart(archive *zip.Reader, name string, into any) error {
	part, err := openPart(archive, name)
	if err != nil {
		return err
	}
	defer part.Close()
	return newXMLDecoder(part).Decode(into)
}

func newXMLDecoder(part io.Reader) *xml.Decoder {
	decoder := xml.NewDecoder(part)
	decoder.CharsetReader = func(label string, text io.Reader) (io.Reader, error) { return Decode(text, label) }
	return decoder
}

func (s *sheetFacts) scan(decoder *xml.Decoder, isDue bool) error {
	for number := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("after row %d: %w", number, err)
		}
		switch start, _ := token.(xml.StartElement); start.Name.Local {
		case "row":
			row := rowXML{Number: number + 1}
			if err := decoder.DecodeElement(&row, &start); err != nil {
				return fmt.Errorf("row %d: %w", row.Number, err)
			}
			number = row.Number
			s.addFormulas(row, isDue)
		case "mergeCell":
			var merge struct {
				Range string `xml:"ref,attr"`
			}
			if err := decoder.DecodeElement(&merge, &start); err != nil {
				return err
			}
			s.addMerge(merge.Range)
		}
	}
}

func (s *sheetFacts) addFormulas(row rowXML, isDue bool) {
	column := 0
	for _, cell := range row.Cells {
		column++
		// A cell with no name follows the one before.
		if named, _, err := excelize.CellNameToCoordinates(cell.Name); err == nil {
			column = named
		}
		if cell.isUncalculated(isDue) {
			s.formulas[row.Number] = append(s.formulas[row.Number], column-1)
		}
	}
}

func (s *sheetFacts) addMerge(cells string) {
	first, last, _ := strings.Cut(cells, ":")
	column, firstRow, firstErr := excelize.CellNameToCoordinates(first)
	_, lastRow, lastErr := excelize.CellNameToCoordinates(last)
	if firstErr == nil && lastErr == nil && lastRow > firstRow {
		s.merged[firstRow] = append(s.merged[firstRow], mergedCell{column: column - 1, lastRow: lastRow})
	}
}

// markFormulas puts uncalculated in a row's cells that have no value yet.
func (s *sheetFacts) markFormulas(row int, values []string) []string {
	for _, column := range s.formulas[row] {
		values = withValue(values, column, uncalculated)
	}
	return values
}

// fillMerged gives a row the values of the merged cells that reach down into it. Rows must come in order.
func (s *sheetFacts) fillMerged(row int, values []string) []string {
	for column, cell := range s.above {
		if row <= cell.lastRow {
			values = withValue(values, column, cell.value)
		}
	}
	for _, cell := range s.merged[row] {
		cell.value = valueAt(values, cell.column)
		s.above[cell.column] = cell
	}
	return values
}

func withValue(values []string, column int, value string) []string {
	values = append(values, make([]string, max(0, column+1-len(values)))...)
	values[column] = value
	return values
}
