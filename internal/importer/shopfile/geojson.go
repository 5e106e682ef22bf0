package shopfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// geoJSON walks a FeatureCollection one feature at a time. It also takes a
// bare array of features, and features one after another.
type geoJSON struct {
	decoder *json.Decoder
	lines   *lineCounter
	names   *names
	options Options
	each    func(Row) error
	count   int
	// seen marks the fields that some feature had.
	seen [fieldCount]bool
}

func readGeoJSON(text io.Reader, names *names, options Options, each func(Row) error) error {
	lines := &lineCounter{source: text, line: 1}
	g := &geoJSON{decoder: json.NewDecoder(lines), lines: lines, names: names, options: options, each: each}
	for {
		token, err := g.decoder.Token()
		switch {
		case errors.Is(err, io.EOF):
			g.noteUnseen()
			return nil
		case err != nil:
			return g.broken(err)
		case token == json.Delim('{'):
			err = g.object()
		case token == json.Delim('['):
			err = g.features()
		default:
			err = fmt.Errorf("line %d: expected a FeatureCollection or a Feature", g.line())
		}
		if err != nil {
			return err
		}
	}
}

// object reads a top-level object, whose opening brace has been taken.
func (g *geoJSON) object() error {
	line := g.line()
	members := map[string]json.RawMessage{}
	isCollection := false
	for g.decoder.More() {
		key, err := g.decoder.Token()
		if err != nil {
			return g.broken(err)
		}
		if key == "features" {
			isCollection = true
			if err := g.collection(); err != nil {
				return err
			}
			continue
		}
		var value json.RawMessage
		if err := g.decoder.Decode(&value); err != nil {
			return g.broken(err)
		}
		members[fmt.Sprint(key)] = value
	}
	if _, err := g.decoder.Token(); err != nil {
		return g.broken(err)
	}
	if isCollection {
		return nil
	}
	if members["geometry"] == nil && members["properties"] == nil {
		return fmt.Errorf(`line %d: this JSON is not GeoJSON: it has no "features" and no "geometry"`, line)
	}
	whole, err := json.Marshal(members)
	if err != nil {
		return err
	}
	return g.emit(whole, line)
}

func (g *geoJSON) collection() error {
	token, err := g.decoder.Token()
	if err != nil {
		return g.broken(err)
	}
	if token != json.Delim('[') {
		return fmt.Errorf(`line %d: "features" is not an array`, g.line())
	}
	return g.features()
}

// features reads an array, whose opening bracket has been taken.
func (g *geoJSON) features() error {
	for g.decoder.More() {
		var raw json.RawMessage
		if err := g.decoder.Decode(&raw); err != nil {
			return g.broken(err)
		}
		if err := g.emit(raw, g.line()-bytes.Count(raw, []byte("\n"))); err != nil {
			return err
		}
	}
	if _, err := g.decoder.Token(); err != nil {
		return g.broken(err)
	}
	return nil
}

func (g *geoJSON) emit(raw json.RawMessage, line int) error {
	g.count++
	row := Row{Place: Place{Line: line, Feature: g.count}}
	cells, err := featureCells(raw, g.names)
	if row.Problem = err; err == nil {
		row.Shop, row.Problem = cells.shop(g.options)
	}
	for f, cell := range cells {
		g.seen[f] = g.seen[f] || cell != nil
	}
	return g.each(row)
}

func (g *geoJSON) noteUnseen() {
	for f, property := range g.names.chosen {
		if property != "" && !g.seen[f] {
			g.options.Note(fmt.Sprintf("--column %s: no feature has the property %q", field(f), property))
		}
	}
}

func (g *geoJSON) line() int { return g.lines.lineAt(g.decoder.InputOffset()) }

func (g *geoJSON) broken(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut off")
	}
	return fmt.Errorf("cannot read the JSON from line %d on: %w", g.line(), err)
}

// lineCounter turns the decoder's offsets into lines. It keeps only the text
// that the decoder has read ahead.
type lineCounter struct {
	source io.Reader
	ahead  bytes.Buffer
	offset int64
	line   int
}

func (c *lineCounter) Read(into []byte) (int, error) {
	if c.ahead.Len() > maxRowBytes {
		return 0, fmt.Errorf("a feature is larger than %d MiB", maxRowBytes>>20)
	}
	n, err := c.source.Read(into[:min(len(into), 64<<10)])
	c.ahead.Write(into[:n])
	return n, err
}

// lineAt must be called with offsets that do not decrease.
func (c *lineCounter) lineAt(offset int64) int {
	c.line += bytes.Count(c.ahead.Next(int(offset-c.offset)), []byte("\n"))
	c.offset = offset
	return c.line
}
