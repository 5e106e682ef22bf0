package store

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSearchesTakeTurnsWhileOtherStatementsGoOn(t *testing.T) {
	t.Parallel()
	running, finish := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() { close(running); <-finish })
	db := openTemporary(t, Options{Observe: func(ctx context.Context, _ string, _ []any) {
		if ctx.Value(searchingKey{}) != nil {
			hold()
		}
	}})
	var first sync.WaitGroup
	first.Go(func() {
		_, err := db.Ent().Shop.Query().All(Searching(t.Context()))
		assert.NoError(t, err)
	})
	<-running

	brief, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	_, err := Select[int](Searching(brief), db, `SELECT 1`)
	assert.ErrorIs(t, err, context.DeadlineExceeded)
	_, err = db.Ent().User.Query().All(t.Context())
	assert.NoError(t, err)

	close(finish)
	first.Wait()
	_, err = Select[int](Searching(t.Context()), db, `SELECT nothing`)
	require.Error(t, err)
	_, err = db.Ent().Shop.Query().Count(Searching(t.Context()))
	assert.NoError(t, err)
	assert.Empty(t, db.searches, "every turn was given back")
}
