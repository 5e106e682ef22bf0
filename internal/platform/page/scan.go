package page

import "slices"

// scan is the progress through one owner's list.
type scan[T any] struct {
	Start
	// missing is how many more rows are wanted.
	missing int
	ended   bool
	places  []Place
	rows    []*T
}

func (s *scan[T]) isFinished() bool { return s.ended || s.missing <= 0 }

// pick returns the selected places that are worth loading, and moves past all that it looked at.
func (s *scan[T]) pick(selected []Place, last bool, spare int, hidden func(person int64) bool) []Place {
	picked := make([]Place, 0, min(len(selected), s.missing+spare))
	for i, place := range selected {
		if len(picked) == s.missing+spare {
			return picked
		}
		s.After = &selected[i]
		if !hidden(place.Person) {
			picked = append(picked, place)
		}
	}
	s.ended = last
	return picked
}

// keep adds the rows that loaded.
func (s *scan[T]) keep(places []Place, rows []*T) {
	s.places, s.rows = slices.Grow(s.places, len(rows)), slices.Grow(s.rows, len(rows))
	for i, row := range rows {
		if row != nil {
			s.places, s.rows = append(s.places, places[i]), append(s.rows, row)
			s.missing--
		}
	}
}

func (s *scan[T]) page(kind Kind, window Window) Page[T] {
	size := min(len(s.rows), window.Size)
	return Page[T]{
		Kind: kind, Places: s.places[:size], Rows: s.rows[:size],
		HasNext: len(s.rows) > size, HasPrevious: window.After != nil,
	}
}
