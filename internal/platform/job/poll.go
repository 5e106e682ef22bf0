package job

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/tandian/tandian/internal/platform/store"
)

const (
	// busyPoll is how long work waits on a busy instance. Looking at intervals, and not after each commit, gathers it
	// into large batches.
	busyPoll = 250 * time.Millisecond
	// idlePolls is how many of those intervals an instance waits while nothing happens.
	idlePolls = 4
)

// Poll returns the job that wakes the others when they have work. It asks about all of them in one statement.
func Poll(db *store.DB, jobs []Job) Job {
	jobs = lo.Filter(jobs, func(j Job, _ int) bool { return j.When != "" })
	questions := lo.Map(jobs, func(j Job, i int) string { return fmt.Sprintf("SELECT %d WHERE %s", i, j.When) })
	statement := strings.Join(questions, " UNION ALL ")
	var commits, rest int64
	return Job{Name: "look for work", Every: busyPoll, Pass: func(ctx context.Context) error {
		if rest--; rest > 0 && db.Commits() == commits {
			return nil
		}
		commits = db.Commits()
		asked := time.Now()
		due, err := store.Select[int](ctx, db, statement, asked.UnixMicro())
		if err != nil {
			return err
		}
		rest = lo.Ternary[int64](len(due) == 0, idlePolls, 1)
		for i, j := range jobs {
			if slices.Contains(due, i) {
				j.Wake.Raise()
			} else if j.Otherwise != nil {
				j.Otherwise(asked)
			}
		}
		return nil
	}}
}
