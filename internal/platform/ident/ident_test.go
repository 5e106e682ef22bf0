package ident_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/ident"
)

// FuzzID: a row has one ID, which no other kind or site accepts.
func FuzzID(f *testing.F) {
	ours, theirs := ident.New([]byte("ours")), ident.New([]byte("theirs"))
	f.Add(ours.Encode(ident.Blog, 7), int64(1))
	f.Add(ours.Encode(ident.Blog, 7)+"\n", int64(1)<<62)
	f.Add(ours.Sign(ident.Order, 1, 2, 3), int64(-1))
	f.Add("_", int64(0))
	f.Fuzz(func(t *testing.T, text string, row int64) {
		id := ours.Encode(ident.Blog, row)
		require.Equal(t, row, ours.Decode(ident.Blog, id))
		require.Zero(t, ours.Decode(ident.User, id))
		require.Zero(t, theirs.Decode(ident.Blog, id))
		require.Equal(t, []int64{row, 5}, ours.Verify(ident.Order, ours.Sign(ident.Order, row, 5)))
		require.Nil(t, theirs.Verify(ident.Order, ours.Sign(ident.Order, row, 5)))

		if decoded := ours.Decode(ident.Blog, text); decoded != 0 {
			require.Equal(t, text, ours.Encode(ident.Blog, decoded))
		}
		if numbers := ours.Verify(ident.Order, text); numbers != nil {
			require.Equal(t, text, ours.Sign(ident.Order, numbers...))
		}
	})
}
