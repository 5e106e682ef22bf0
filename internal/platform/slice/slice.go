// Package slice holds the one helper that the slices and lo packages lack.
package slice

// Map returns what convert makes of each item. Unlike lo.Map it passes no index,
// so a method or a named function can serve as convert.
func Map[T, V any](items []T, convert func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return values
}
