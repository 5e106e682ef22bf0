package batch_test

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/tandian/tandian/internal/platform/batch"
	"github.com/tandian/tandian/internal/platform/fault"
	"github.com/tandian/tandian/internal/platform/slice"
)

// doubler doubles numbers. Its first batch waits for release, so that later calls queue.
func doubler(size int) (b *batch.Batcher[int, int], batches chan []int, release func()) {
	batches, released := make(chan []int, 10), make(chan struct{})
	return batch.New(batch.Limits{Workers: 1, Size: size}, func(_ context.Context, numbers []int) ([]int, error) {
		batches <- numbers
		<-released
		if slices.Contains(numbers, 13) {
			panic("unlucky")
		}
		return slice.Map(numbers, func(n int) int { return 2 * n }), nil
	}), batches, func() { close(released) }
}

func TestCallsThatArriveMeanwhileShareLaterBatches(t *testing.T) {
	t.Parallel()
	b, batches, release := doubler(2)
	calls := []*batch.Call[int, int]{b.Submit(t.Context(), 0)}
	require.Equal(t, []int{0}, <-batches)
	for n := 1; n <= 3; n++ {
		calls = append(calls, b.Submit(t.Context(), n))
	}
	release()
	for n, call := range calls {
		doubled, err := call.Wait(t.Context())
		require.NoError(t, err)
		assert.Equal(t, 2*n, doubled)
	}
	assert.Equal(t, [][]int{{1, 2}, {3}}, [][]int{<-batches, <-batches})
}

func TestACallWhoseCallerLeftIsNotRun(t *testing.T) {
	t.Parallel()
	b, batches, release := doubler(10)
	b.Submit(t.Context(), 0)
	<-batches
	left, leave := context.WithCancel(t.Context())
	abandoned := b.Submit(left, 1)
	b.Submit(t.Context(), 2)
	leave()
	release()
	assert.Equal(t, []int{2}, <-batches)
	_, err := abandoned.Wait(t.Context())
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAPanicFailsOnlyItsBatch(t *testing.T) {
	t.Parallel()
	b, _, release := doubler(10)
	release()
	_, err := b.Do(t.Context(), 13)
	require.ErrorContains(t, err, "unlucky")
	doubled, err := b.Do(t.Context(), 4)
	require.NoError(t, err)
	assert.Equal(t, 8, doubled)
}

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	t.Parallel()
	b, batches, release := doubler(20_000)
	defer release()
	b.Submit(t.Context(), 0)
	<-batches
	for range 20_000 {
		b.Submit(t.Context(), 1)
	}
	_, err := b.Do(t.Context(), 1)
	assert.Equal(t, fault.Unavailable, fault.Public(err).Code)
}
