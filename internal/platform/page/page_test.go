package page_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/page"
)

// FuzzCursor: a place has one cursor, which no other list accepts.
func FuzzCursor(f *testing.F) {
	const list, other page.Kind = 1, 2
	f.Add(list.Cursor(page.Place{Key: 5, ID: 9}), int64(0), int64(0))
	f.Add(list.Cursor(page.Place{})+"AA", int64(math.MinInt64), int64(math.MaxInt64))
	f.Add("____________________", int64(-1), int64(1))
	f.Add("", int64(1), int64(1))
	f.Fuzz(func(t *testing.T, text string, key, id int64) {
		place := page.Place{Key: key, ID: id}
		parsed, err := list.Parse("after", list.Cursor(place))
		require.NoError(t, err)
		require.Equal(t, place, parsed)
		_, err = other.Parse("after", list.Cursor(place))
		require.Error(t, err)

		if parsed, err = list.Parse("after", text); err == nil {
			require.Equal(t, text, list.Cursor(parsed))
		} else {
			require.Equal(t, fault.BadUserInput, fault.Public(err).Code)
		}
	})
}
