package shopfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// wrappers are the usual members for a file's list of shops: GeoJSON's, Overpass's, and other APIs'. Such a
// list is streamed. One under another name is read with the object that holds it, since that may be a shop itself.
var wrappers = []string{
	"features", "elements", "data", "result", "results", "records", "rows", "list", "items",
	"shops", "stores", "places", "pois", "businesses", "restaurants", "documents",
}

// maxWrapperDepth allows {"data": {"result": {"list": […]}}}.
const maxWrapperDepth = 3

// jsonFile walks a file one shop at a time. The shops are an array, an array within
// wrappers, or objects one after another.
type jsonFile struct {
	*reader

	decoder *json.Decoder
	lines   *lineCounter
	count   int
	usage   usage
}

func (r *reader) readJSON(text io.Reader) error {
	lines := &lineCounter{source: text, line: 1}
	j := &jsonFile{reader: r, decoder: json.NewDecoder(lines), lines: lines}
	j.decoder.UseNumber()
	// Each object has its own properties, so only the end shows which were used.
	defer j.noteUsage()
	for {
		token, err := j.decoder.Token()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return j.explain(err)
		case token == json.Delim('{'):
			err = j.readTopObject()
		case token == json.Delim('['):
			err = j.readShops()
		default:
			err = fmt.Errorf("line %d: expected a JSON object or array", j.line())
		}
		if err != nil {
			return err
		}
	}
}

// readTopObject reads a wrapper or a single shop. Here and below, the opening bracket has been taken.
func (j *jsonFile) readTopObject() error {
	line, before := j.line(), j.count
	members, err := j.readMembers(1)
	isEmptyCollection := string(members["type"]) == `"FeatureCollection"` || string(members["elements"]) == "[]"
	if err != nil || isEmptyCollection && j.count == before {
		return err
	}
	rest, err := json.Marshal(members)
	if err != nil {
		return err
	}
	if j.count == before {
		return j.emit(rest, line)
	}
	_, err = j.emitLists(listsIn(rest), line)
	return err
}

// readMembers emits the shops that an object wraps, and returns its other members.
func (j *jsonFile) readMembers(depth int) (map[string]json.RawMessage, error) {
	members := map[string]json.RawMessage{}
	for j.decoder.More() {
		token, err := j.decoder.Token()
		if err != nil {
			return nil, j.explain(err)
		}
		key := fmt.Sprint(token)
		if depth <= maxWrapperDepth && slices.Contains(wrappers, strings.ToLower(key)) {
			members[key], err = j.readWrapped(depth, key)
		} else {
			members[key], err = j.readValue()
		}
		if err != nil {
			return nil, err
		}
	}
	return members, j.readClosingBracket()
}

// readWrapped emits the shops in a member's value. A value that has none, such as one shop's own "items", is returned.
func (j *jsonFile) readWrapped(depth int, key string) (json.RawMessage, error) {
	token, err := j.decoder.Token()
	if err != nil {
		return nil, j.explain(err)
	}
	if token == json.Delim('{') {
		members, err := j.readMembers(depth + 1)
		if err != nil {
			return nil, err
		}
		return json.Marshal(members)
	}
	if token != json.Delim('[') {
		return json.Marshal(token)
	}
	items := []json.RawMessage{}
	for j.decoder.More() {
		item, err := j.readValue()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
		if !j.isShop(key, item) {
			continue
		}
		// Any earlier items lack a location. They are reported with this one's line, and their own numbers.
		line := j.firstLineOf(item)
		for _, item := range items {
			if err := j.emit(item, line); err != nil {
				return nil, err
			}
		}
		return nil, j.readShops()
	}
	if err := j.readClosingBracket(); err != nil {
		return nil, err
	}
	return json.Marshal(items)
}

// isShop reports whether an item shows the array under key to be a list of shops.
func (j *jsonFile) isShop(key string, item json.RawMessage) bool {
	if key == "features" || key == "elements" {
		return item[0] != '"'
	}
	c, _, err := j.objectCells(item)
	return err == nil && c != nil && (c.has(fieldLatitude) || c.has(fieldPoint))
}

func (j *jsonFile) readShops() error {
	for j.decoder.More() {
		item, err := j.readValue()
		if err != nil {
			return err
		}
		if err := j.emit(item, j.firstLineOf(item)); err != nil {
			return err
		}
	}
	return j.readClosingBracket()
}

func (j *jsonFile) readValue() (value json.RawMessage, err error) {
	err = j.decoder.Decode(&value)
	return value, j.explain(err)
}

func (j *jsonFile) readClosingBracket() error {
	_, err := j.decoder.Token()
	return j.explain(err)
}

// emit hands on a shop, or the shops in the lists of an object that is none itself.
func (j *jsonFile) emit(item json.RawMessage, line int) error {
	c, keys, problem := j.objectCells(item)
	if c == nil && problem == nil {
		j.count++
		return nil
	}
	var lists []nestedList
	if c != nil && !c.isFeature {
		lists = listsIn(item)
	}
	givesName := func(list nestedList) bool { return list.gives(c, fieldName) }
	if len(lists) > 0 && (problem != nil || !c.has(fieldName) || slices.ContainsFunc(lists, givesName)) {
		if found, err := j.emitLists(lists, line); found || err != nil {
			return err
		}
	}

	j.count++
	place := Place{Line: line, Number: j.count, IsFeature: c != nil && c.isFeature}
	if c != nil {
		j.usage.add(c, keys)
	}
	if problem != nil {
		return j.each(Row{Place: place, Problem: problem})
	}
	row := j.convert(c, place)
	for _, list := range lists {
		if len(list.items) > 1 && list.gives(c, fieldLatitude, fieldPoint) {
			row.Problem = fmt.Errorf("%s lists %d places; give each shop an object of its own", quote(list.name()), len(list.items))
		} else if !givesName(list) && slices.ContainsFunc(list.items, j.isWholeShop) {
			row.Remark("a list of further places, which was not read", fmt.Sprintf("%s has %d", quote(list.name()), len(list.items)))
		}
	}
	return j.each(row)
}

// emitLists emits the items of those lists that hold shops, and reports whether any does.
func (j *jsonFile) emitLists(lists []nestedList, line int) (found bool, err error) {
	for _, list := range lists {
		for _, item := range j.shopsOf(list) {
			found = true
			if err := j.emit(item, line); err != nil {
				return true, err
			}
		}
	}
	return found, nil
}

func (j *jsonFile) noteUsage() {
	if j.count == 0 {
		return
	}
	j.Note(j.usage.String())
	for f, property := range j.columns.chosen {
		if property != "" && len(j.usage.used[f]) == 0 {
			j.Note(fmt.Sprintf("--column %s: no object has the property %q", field(f), property))
		}
	}
}

func (j *jsonFile) line() int { return j.lines.lineAt(j.decoder.InputOffset()) }

// firstLineOf is for the value that was read last.
func (j *jsonFile) firstLineOf(value json.RawMessage) int {
	return j.line() - bytes.Count(value, []byte("\n"))
}

func (j *jsonFile) explain(err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the file is cut off")
	}
	return fmt.Errorf("cannot read the JSON from line %d on: %w", j.line(), err)
}
