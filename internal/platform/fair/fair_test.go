package fair

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// queue has callers wait in the order given, and returns the order in which they are then served.
func queue(t *testing.T, s *Semaphore, callers []int64, estimates ...time.Duration) (served []int64) {
	release, err := s.Acquire(t.Context(), Caller{}, 0)
	require.NoError(t, err)
	var all sync.WaitGroup
	for i, id := range callers {
		all.Go(func() {
			release, err := s.Acquire(t.Context(), Caller{ID: id}, lo.NthOrEmpty(estimates, i))
			assert.NoError(t, err)
			served = append(served, id)
			time.Sleep(time.Second)
			release()
		})
		synctest.Wait()
	}
	release()
	all.Wait()
	return served
}

func TestManyRequestsWinNoLargerShare(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(1, 1)
		assert.Equal(t, []int64{1, 2, 3, 1, 2, 1}, queue(t, s, []int64{1, 1, 1, 2, 2, 3}))
		assert.Equal(t, []int64{4, 3, 2, 1}, queue(t, s, []int64{1, 2, 3, 4}), "what they had is remembered")
	})
}

func TestShortWorkGoesFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		assert.Equal(t, []int64{3, 1, 2}, queue(t, New(1, 1), []int64{1, 2, 3}, time.Second, time.Second, time.Millisecond))
	})
}

func TestACallerAtItsLimitHoldsUpNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(2, 1)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		release, err := s.Acquire(ctx, Caller{ID: 1}, 0)
		require.NoError(t, err)
		go func() {
			_, err := s.Acquire(ctx, Caller{ID: 1}, 0)
			assert.ErrorIs(t, err, context.DeadlineExceeded)
		}()
		synctest.Wait()
		other, err := s.Acquire(ctx, Caller{ID: 2}, 0)
		require.NoError(t, err)
		<-ctx.Done()
		synctest.Wait()
		release()
		release()
		other()
		assert.Equal(t, 2, s.free)
		assert.Empty(t, s.waiting)
	})
}

func TestAStreamOfNewcomersPassesNobodyForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := New(1, 1)
		queue(t, s, []int64{1})
		var newcomers sync.WaitGroup
		for id := range int64(200) {
			newcomers.Go(func() {
				time.Sleep(time.Duration(id) * 99 * time.Millisecond)
				release, err := s.Acquire(t.Context(), Caller{ID: 100 + id}, 0)
				assert.NoError(t, err)
				time.Sleep(100 * time.Millisecond)
				release()
			})
		}
		synctest.Wait()
		began := time.Now()
		release, err := s.Acquire(t.Context(), Caller{ID: 1}, 0)
		require.NoError(t, err)
		assert.Less(t, time.Since(began), 8*time.Second)
		release()
		newcomers.Wait()
	})
}
