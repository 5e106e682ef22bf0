package shopfile

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// opensList spares most objects the search for lists.
var opensList = regexp.MustCompile(`\[\s*\{`)

// nestedList is an array of objects within an object.
type nestedList struct {
	path  []string
	items []json.RawMessage
}

func (l nestedList) name() string { return strings.Join(l.path, ".") }

// listsIn finds the arrays of objects in an object, and in the objects within it.
func listsIn(object json.RawMessage, path ...string) (lists []nestedList) {
	if len(path) >= maxWrapperDepth || !opensList.Match(object) {
		return nil
	}
	all := membersOf(object)
	if len(path) == 0 {
		// A list's path must be the one that its properties have.
		all = all.lift(envelopes...)
	}
	for _, key := range slices.Sorted(maps.Keys(all)) {
		inner := append(slices.Clone(path), key)
		if items := itemsOf(all[key]); slices.ContainsFunc(items, isObject) {
			lists = append(lists, nestedList{path: inner, items: items})
		} else {
			lists = append(lists, listsIn(all[key], inner...)...)
		}
	}
	return lists
}

// shopsOf returns a list's items if they are shops, or groups of shops. Where --column
// names their properties by way of the list, as in premises.title, each comes under that path.
func (r *reader) shopsOf(list nestedList) []json.RawMessage {
	if slices.ContainsFunc(list.items, r.hasShops) {
		return list.items
	}
	items := slices.Clone(list.items)
	for _, key := range slices.Backward(list.path) {
		quoted, _ := json.Marshal(key) // A string always marshals.
		for i, item := range items {
			items[i] = slices.Concat([]byte("{"), quoted, []byte(":"), item, []byte("}"))
		}
	}
	if slices.ContainsFunc(items, r.isWholeShop) {
		return items
	}
	return nil
}

func (r *reader) hasShops(item json.RawMessage) bool {
	return r.isWholeShop(item) || slices.ContainsFunc(listsIn(item), func(list nestedList) bool {
		return slices.ContainsFunc(list.items, r.isWholeShop)
	})
}

func (r *reader) isWholeShop(item json.RawMessage) bool {
	c, _, err := r.objectCells(item)
	return err == nil && c != nil && c.has(fieldName)
}

// gives reports whether a row read any of the fields from the list, and so from its first item alone.
func (l nestedList) gives(c *cells, fields ...field) bool {
	return c != nil && slices.ContainsFunc(fields, func(f field) bool { return strings.HasPrefix(c.header(f), l.name()+".") })
}
