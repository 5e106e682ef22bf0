// Package slice holds the helpers that the slices and lo packages lack.
package slice

import "github.com/samber/lo"

// Map returns what convert makes of each item. Unlike lo.Map it passes no index,
// so a method or a named function can serve as convert.
func Map[T, V any](items []T, convert func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return values
}

// InOrder returns the row for each ID, or nil where there is none.
func InOrder[T any](ids []int64, rows []*T, idOf func(*T) int64) []*T {
	byID := lo.KeyBy(rows, idOf)
	return Map(ids, func(id int64) *T { return byID[id] })
}
