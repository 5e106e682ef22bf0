package shopfile

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tandian/tandian/internal/platform/slice"
)

// maxNesting is how deep a property may lie.
const maxNesting = 4

// members are those of a JSON object.
type members map[string]json.RawMessage

func isObject(value json.RawMessage) bool { return len(value) > 0 && value[0] == '{' }

// membersOf returns nil for anything but an object.
func membersOf(value json.RawMessage) (object members) {
	if !isObject(value) || json.Unmarshal(value, &object) != nil {
		return nil
	}
	return object
}

// itemsOf returns nil for anything but an array.
func itemsOf(value json.RawMessage) (items []json.RawMessage) {
	if len(value) == 0 || value[0] != '[' || json.Unmarshal(value, &items) != nil {
		return nil
	}
	return items
}

// get ignores the case of the key.
func (m members) get(key string) json.RawMessage {
	if value, ok := m[key]; ok {
		return value
	}
	for other, value := range m {
		if strings.EqualFold(other, key) {
			return value
		}
	}
	return nil
}

// first returns the value of the first of the keys that the object has, or nil.
func (m members) first(keys ...string) json.RawMessage {
	for _, key := range keys {
		if value := m.get(key); value != nil {
			return value
		}
	}
	return nil
}

// lift replaces the objects under these keys with their members. With "tags" those
// members win, since they are the shop's own; otherwise the outer ones do.
func (m members) lift(keys ...string) members {
	for _, key := range keys {
		inner := membersOf(m[key])
		if inner != nil {
			delete(m, key)
		}
		for name, value := range inner {
			if key == "tags" || m[name] == nil {
				m[name] = value
			}
		}
	}
	return m
}

// texts returns the keys in order, and their values as text.
func (m members) texts() (keys, values []string) {
	keys = slices.Sorted(maps.Keys(m))
	return keys, slice.Map(keys, func(key string) string { return scalar(m[key]) })
}

// flatten returns the values at any depth as text, under paths such as names.primary. Outer ones come first.
// A week's hours stay one value, under a path that isHours accepts.
func (m members) flatten(isHours func(path string) bool) (paths, values []string) {
	level := m
	for depth := 0; depth < maxNesting && len(level) > 0; depth++ {
		next := members{}
		for _, path := range slices.Sorted(maps.Keys(level)) {
			inner := innerMembers(path, level[path])
			if inner != nil && isHours(path) && byWeekday(level[path]) != nil {
				inner = nil
			}
			for key, value := range inner {
				next[path+"."+key] = value
			}
			// A GeoJSON geometry is one value, though it is an object.
			if inner == nil || inner["type"] != nil && inner["coordinates"] != nil {
				paths, values = append(paths, path), append(values, scalar(level[path]))
			}
		}
		level = next
	}
	return paths, values
}

// innerMembers returns the members of an object, or of the first in a list of objects. All of
// a list of categories count, so there each member becomes a list.
func innerMembers(path string, value json.RawMessage) members {
	var list []members
	if len(value) == 0 || value[0] != '[' || json.Unmarshal(value, &list) != nil || len(list) == 0 {
		return membersOf(value)
	}
	if path != "categories" {
		return list[0]
	}
	joined := members{}
	for _, key := range []string{"title", "name"} {
		if list[0][key] != nil {
			joined[key], _ = json.Marshal(slice.Map(list, func(item members) string { return scalar(item[key]) }))
		}
	}
	return joined
}

// scalar is a string's text, a list's items, or any other value as written, so that a long number keeps its digits.
func scalar(value json.RawMessage) string {
	if len(value) == 0 {
		return ""
	}
	var text string
	if json.Unmarshal(value, &text) == nil {
		return text
	}
	var list []string
	if json.Unmarshal(value, &list) == nil {
		return strings.Join(list, "; ")
	}
	return string(value)
}
