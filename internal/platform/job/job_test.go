package job_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/tandian/tandian/internal/platform/job"
)

// run runs a job for a stretch of the test's own time, and returns its log.
func run(t *testing.T, j job.Job, during func()) string {
	var log strings.Builder
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { job.Run(ctx, slog.New(slog.NewTextHandler(&log, nil)), []job.Job{j}) })
	during()
	synctest.Wait()
	stop()
	running.Wait()
	return log.String()
}

func TestEachWayOfFailingIsLoggedOnceAMinute(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		passes := 0
		log := run(t, job.Job{Name: "test", Every: time.Second, Pass: func(context.Context) error {
			if passes++; passes == 10 {
				panic("second way")
			}
			return fmt.Errorf("no answer on port %d", 5000+passes)
		}}, func() { time.Sleep(90 * time.Second) })
		assert.Equal(t, 91, passes)
		assert.Equal(t, 2, strings.Count(log, "no answer"))
		assert.Equal(t, 1, strings.Count(log, "second way"))
	})
}

func TestAJobWithNoIntervalRunsOnlyWhenWoken(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		wake, passes := job.NewSignal(), 0
		log := run(t, job.Job{Name: "test", Wake: wake, Pass: func(ctx context.Context) error {
			passes++
			<-ctx.Done()
			return ctx.Err()
		}}, func() {
			time.Sleep(time.Hour)
			wake.Raise()
			synctest.Wait()
			for range 5 { // while the first pass runs, these count as one
				wake.Raise()
			}
			time.Sleep(time.Hour)
		})
		assert.Equal(t, 2, passes)
		assert.Contains(t, log, "deadline exceeded")
	})
}
